"""A folder of checked files, named by their hashes, and the downloads that fill it."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import gevent
from gevent.lock import Semaphore

from wslgpu.diagnosis.findings import finding
from wslgpu.errors import Problem, UsageError
from wslgpu.onhost import files
from wslgpu.stacks.lock import Artifact, CondaPackage

FORMAT = 1
AT_ONCE = 8


class Store:
    """Requests return at once. `arrival` and `wait` say when a file is there."""

    def __init__(self, root: Path) -> None:
        self.root = root.expanduser().absolute()
        self._downloads: dict[str, gevent.Greenlet] = {}
        self._slots = Semaphore(AT_ONCE)
        self._received: dict[str, int] = {}
        self._expected: dict[str, int] = {}
        marker = files.read(self.root / "store.json")
        if marker and json.loads(marker)["format"] > FORMAT:
            raise UsageError(f"{self.root}: a newer wslgpu made this store. Update wslgpu.")

    def path(self, artifact: Artifact) -> Path:
        return self.root / artifact.sha256 / artifact.file

    def progress(self) -> tuple[int, int]:
        """Bytes received and expected, over this run's downloads."""
        return sum(self._received.values()), sum(self._expected.values())

    def request(self, artifact: Artifact, address: Callable[[], str]) -> None:
        if self._lacks(artifact):
            self._expected[artifact.sha256] = artifact.size
            self._downloads[artifact.sha256] = gevent.spawn(self._download, artifact, address)

    def request_conda(self, packages: Iterable[CondaPackage]) -> None:
        from wslgpu.store import addresses

        for package in packages:
            self.request(package, partial(addresses.of_conda, package))

    def request_wheels(
        self, wheels: list[Artifact], python: str, options: Sequence[str] = ()
    ) -> None:
        from wslgpu.store import addresses

        # The biggest first, so that they unpack while the rest arrive.
        lacking = sorted(filter(self._lacks, wheels), key=lambda wheel: -wheel.size)
        if not lacking:
            return
        lookup = gevent.spawn(_outcome, partial(addresses.of_wheels, lacking, python, options))

        def address(wheel: Artifact) -> str:
            found: dict[str, str] = _value(lookup)
            if wheel.file not in found:
                raise Problem(finding("download-failed", f"the index no longer lists {wheel.file}"))
            return found[wheel.file]

        for wheel in lacking:
            self.request(wheel, partial(address, wheel))

    def wait(self, artifact: Artifact) -> Path:
        if artifact.sha256 in self._downloads:
            _value(self._downloads[artifact.sha256])
        return self.path(artifact)

    def arrived(self, artifacts: list[Artifact]) -> list[Artifact]:
        """Those whose download has ended, after waiting for at least one."""
        pending = {
            a.sha256: d for a in artifacts if (d := self._downloads.get(a.sha256)) is not None
        }
        if len(pending) == len(artifacts):
            gevent.wait(list(pending.values()), count=1)
        return [a for a in artifacts if a.sha256 not in pending or pending[a.sha256].ready()]

    def evict_if_corrupt(self, artifact: Artifact) -> None:
        path = self.path(artifact)
        if path.exists() and files.sha256(path) != artifact.sha256:
            path.unlink()
        if not path.exists():
            self._downloads.pop(artifact.sha256, None)

    def close(self) -> None:
        gevent.killall(list(self._downloads.values()))

    def _lacks(self, artifact: Artifact) -> bool:
        return artifact.sha256 not in self._downloads and not self.path(artifact).exists()

    def _download(self, artifact: Artifact, address: Callable[[], str]) -> object:
        from wslgpu.store.download import download

        def advance(count: int) -> None:
            self._received[artifact.sha256] = count

        def fetch() -> None:
            url = address()
            with self._slots:
                download(artifact, url, self.path(artifact), advance)
            advance(artifact.size)
            if not (self.root / "store.json").exists():
                files.write(self.root / "store.json", json.dumps({"format": FORMAT}))

        return _outcome(fetch)


def _outcome(work: Callable[[], object]) -> object:
    """Gevent would print a failure's traceback. Whoever waits for it reports it."""
    try:
        return work()
    except Exception as error:
        return error


def _value(greenlet: gevent.Greenlet) -> Any:
    outcome = greenlet.get()
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
