"""Runs the worker, and turns its crashes and hangs into failed checks."""

from __future__ import annotations

import contextlib
import json
import os
import select
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Iterator

from wslgpu.onhost import boot, files, process, record
from wslgpu.onhost.doctor.shell import Shell
from wslgpu.onhost.probe import envs
from wslgpu.onhost.verify import nccl
from wslgpu.onhost.verify.results import Check, Outcome

FRAMEWORKS = {
    "tensorflow": ("tensorflow", "tensorflow-gpu", "tensorflow-cpu", "nvidia-tensorflow"),
    "torch": ("torch",),
    "jax": ("jax-cuda12-plugin", "jax-cuda13-plugin"),
}
COLLECTIVES = ("all-reduce", "mirrored-step", "ddp-step")
PATIENCE = 600  # seconds for one check; compiling PTX for a newer GPU takes minutes
COLLECTIVE_PATIENCE = 90
FRUGAL = {"TF_FORCE_GPU_ALLOW_GROWTH": "true", "XLA_PYTHON_CLIENT_PREALLOCATE": "false"}


def verify(prefix: str, gpus: list[int], patience: float = PATIENCE) -> Outcome:
    """With no `gpus`, the same checks run on two logical CPUs."""
    frameworks = frameworks_in(Path(prefix))
    if not frameworks:
        return Outcome([Check("start", "", "skipped", reason="no TensorFlow, PyTorch or JAX")])
    # A hand-made env often works only by what its activation sets. Ours must work without.
    activated = record.load(Path(prefix)) is None
    variables = Shell([prefix], []).sessions()[1].environment if activated else dict(os.environ)
    checks: list[Check] = []
    libraries: dict[str, list[str]] = {}
    settings = None
    for framework in frameworks:
        run = Run(prefix, framework, gpus, patience, variables).complete()
        if run.failed(COLLECTIVES):
            settings = run.retry_collectives() or settings
        label = f"{framework}: " if len(frameworks) > 1 else ""
        checks += [replace(check, name=label + check.name) for check in run.checks]
        libraries.update(run.libraries)
    return Outcome(checks, libraries, settings)


def frameworks_in(prefix: Path) -> list[str]:
    conda, wheels = envs.installed(prefix)
    names = {wheel.name for wheel in wheels}.union(*(package.provides for package in conda))
    found = [name for name, packages in FRAMEWORKS.items() if names.intersection(packages)]
    # TensorFlow 2.12 brings a JAX for the CPU that nobody asked for.
    return found or (["jax"] if "jaxlib" in names else [])


@dataclass
class Run:
    """One framework's checks, over as many workers as it takes."""

    prefix: str
    framework: str
    gpus: list[int]
    patience: float
    variables: dict[str, str]
    settings: dict[str, str] = field(default_factory=dict)
    only: tuple[str, ...] = ()
    checks: list[Check] = field(default_factory=list)
    libraries: dict[str, list[str]] = field(default_factory=dict)

    def failed(self, names: tuple[str, ...]) -> bool:
        return any(check.name in names and check.status == "failed" for check in self.checks)

    def complete(self) -> Run:
        # A failure can leave the CUDA context unusable, so each one is followed by a new worker.
        while not self._watch_worker() and not self.failed(("start",)):
            pass
        return self

    def retry_collectives(self) -> dict[str, str] | None:
        """Looks for the fewest NCCL settings that cure them, and takes the results it gets so."""
        trials = {}

        def passes(settings: dict[str, str]) -> bool:
            trial = replace(self, settings=settings, only=COLLECTIVES, checks=[]).complete()
            trials[str(settings)] = trial
            return all(check.status == "passed" for check in trial.checks)

        cure = nccl.smallest_cure(passes)
        if cure is not None:
            cured = trials[str(cure)].checks
            self.checks = [
                next((new for new in cured if new.name == old.name in COLLECTIVES), old)
                for old in self.checks
            ]
        return cure

    def _watch_worker(self) -> bool:
        """True if the worker got to the end."""
        current, began = Check("start", "", "failed"), time.monotonic()
        with tempfile.TemporaryDirectory(prefix="wslgpu-") as scratch:
            output = Path(scratch, "output")
            with self._worker(output) as (worker, events):
                while True:
                    wait = COLLECTIVE_PATIENCE if current.name in COLLECTIVES else self.patience
                    event = _next_event(events, worker, min(wait, self.patience))
                    if "began" in event:
                        name, device = event["began"]
                        current, began = Check(name, device, "failed"), time.monotonic()
                    elif "check" in event:
                        self.libraries.update(event["libraries"])
                        check = Check(**event["check"])
                        if check.name != "start" or check.status == "failed" or not self.checks:
                            self.checks.append(check)
                        if check.status == "failed":
                            return False
                    elif "trouble" in event:
                        reason = f"{event['trouble']}\n{process.tail(files.read(output))}".strip()
                        seconds = round(time.monotonic() - began, 2)
                        self.checks.append(replace(current, seconds=seconds, reason=reason))
                        return False
                    else:
                        return True

    @contextlib.contextmanager
    def _worker(self, output: Path) -> Iterator[tuple[subprocess.Popen[bytes], int]]:
        reader, writer = os.pipe()
        arguments = {
            "framework": self.framework,
            "gpus": self.gpus,
            "channel": writer,
            "only": self.only,
            "earlier": [vars(check) for check in self.checks],
        }
        request = output.with_name("request")
        request.write_text(boot.request("wslgpu.onhost.verify.worker", "work", arguments, 0))
        env = {**self.variables, **FRUGAL, **self.settings, "CUDA_DEVICE_ORDER": "PCI_BUS_ID"}
        env["CUDA_VISIBLE_DEVICES"] = ",".join(map(str, self.gpus)) or "-1"
        with request.open() as stdin, output.open("w") as stdout:
            worker = subprocess.Popen(
                [f"{self.prefix}/bin/python", "-u", "-c", boot.STUB],
                env=env,
                cwd=output.parent,
                stdin=stdin,
                stdout=stdout,
                stderr=subprocess.STDOUT,
                pass_fds=[writer],
                start_new_session=True,
            )
        os.close(writer)
        try:
            yield worker, reader
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(worker.pid, signal.SIGKILL)
            with contextlib.suppress(subprocess.TimeoutExpired):  # stuck inside the driver
                worker.wait(10)
            os.close(reader)
            process.transcript.append(files.read(output)[-100_000:].replace(boot.MARK, ""))


def _next_event(events: int, worker: subprocess.Popen[bytes], patience: float) -> dict[str, Any]:
    line, deadline = b"", time.monotonic() + patience
    while not line.endswith(b"\n"):
        # The worker's own children hold the pipe open, so its end shows only in its status.
        ended = worker.poll() is not None
        byte = os.read(events, 1) if select.select([events], [], [], 0.2)[0] else b""
        line += byte
        if not byte and ended:
            code = worker.returncode
            how = (
                f"crashed with {signal.Signals(-code).name}" if code < 0 else f"exited with {code}"
            )
            return {"trouble": how}
        if time.monotonic() > deadline:
            return {"trouble": f"hung for {patience:g} s"}
    event: dict[str, Any] = json.loads(line)
    return event
