"""Gets files from the store to a place where one host can read them."""

from __future__ import annotations

import secrets
from collections.abc import Generator, Sequence
from typing import TypeVar

import gevent
from pyinfra.api import Host, State
from pyinfra.api.arguments import ConnectorArguments
from pyinfra.api.command import PyinfraCommand

from wslgpu.onhost.install import workspace
from wslgpu.onhost.install.workspace import Delivery
from wslgpu.remote import OnHost
from wslgpu.stacks.lock import Artifact
from wslgpu.store.store import Store

A = TypeVar("A", bound=Artifact)
SLOWEST = 100_000  # bytes a second that an upload must keep up


class Upload(PyinfraCommand):
    """pyinfra's own has no deadline."""

    def __init__(self, source: str, target: str, size: int) -> None:
        super().__init__()
        self.source, self.target, self.size = source, target, size

    def execute(self, state: State, host: Host, connector_arguments: ConnectorArguments) -> bool:
        try:
            with gevent.Timeout(60 + self.size / SLOWEST, TimeoutError):
                return host.put_file(self.source, self.target, **connector_arguments)
        except OSError:
            explain = OnHost(30, workspace.abandon_upload, self.target, self.size)
            explain.execute(state, host, connector_arguments)
            raise


class Courier:
    def __init__(self, store: Store, on_host: dict[str, str], local: bool) -> None:
        self.store = store
        self._on_host = dict(on_host)  # SHA-256: path
        self._local = local
        self._inbox = ""

    def lacking(self, artifacts: Sequence[A]) -> list[A]:
        return [artifact for artifact in artifacts if artifact.sha256 not in self._on_host]

    def next_batch(self, artifacts: list[Artifact]) -> list[Artifact]:
        """Those that can be delivered now, after waiting for at least one."""
        return [a for a in artifacts if a.sha256 in self._on_host] or self.store.arrived(artifacts)

    def deliver(
        self, artifacts: Sequence[Artifact]
    ) -> Generator[PyinfraCommand, None, list[Delivery]]:
        for artifact in self.lacking(artifacts):
            path = self.store.wait(artifact)
            if self._local:
                self._on_host[artifact.sha256] = str(path)
                continue
            if not self._inbox:
                yield (opening := OnHost(30, workspace.open_inbox))
                self._inbox = opening.result
            target = f"{self._inbox}/{secrets.token_hex(8)}"
            yield Upload(str(path), target, path.stat().st_size)
            self._on_host[artifact.sha256] = target
        return [
            Delivery(name=a.file, sha256=a.sha256, path=self._on_host[a.sha256]) for a in artifacts
        ]

    def forget(self, artifacts: Sequence[Artifact]) -> None:
        """The host found these corrupt, and the store's copies may be too."""
        for artifact in artifacts:
            self._on_host.pop(artifact.sha256, None)
            self.store.evict_if_corrupt(artifact)
