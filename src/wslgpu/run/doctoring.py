"""`wslgpu doctor`: examines a host, and makes the repairs that the user has agreed to."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any, TypeVar

from pyinfra.api import Host, QuoteString, StringCommand

from wslgpu.diagnosis.doctor.case import Case
from wslgpu.diagnosis.doctor.checklist import diagnose
from wslgpu.diagnosis.doctor.faults import repairs_of
from wslgpu.diagnosis.doctor.repairs import Repair
from wslgpu.diagnosis.findings import errors, without_secrets
from wslgpu.locking.library import Library
from wslgpu.onhost import boot
from wslgpu.onhost.doctor import examination
from wslgpu.onhost.doctor import repairs as on_host
from wslgpu.onhost.probe.envs import Env
from wslgpu.remote import Call
from wslgpu.report.model import EnvReport
from wslgpu.run.visit import Visit
from wslgpu.stacks import presets
from wslgpu.stacks.lock import Lock

R = TypeVar("R")
EXAMINING, REPAIRING = 600, 3600  # seconds
BACKUPS, ROOTS_BACKUPS = ".local/state/wslgpu/backups", "/var/backups/wslgpu"
# Doctor may not install Python, and many containers have only conda's.
ANY_PYTHON = StringCommand(
    "for python in /usr/bin/python3 python3 /opt/conda/bin/python ~/*conda*/bin/python",
    '~/*forge*/bin/python; do "$python" -ISB -c "import ctypes; (_ := 3.8)" 2>/dev/null && break;',
    'done; "$python" -ISB -X utf8 -c',
    QuoteString(boot.STUB),
    "2>&1; true",
)


@dataclass
class Patient:
    """One host, over the rounds of examining and repairing it."""

    library: Library
    names: list[str]
    pending: list[Repair] = field(default_factory=list)
    _made: list[Repair] = field(default_factory=list)
    _forgotten: list[str] = field(default_factory=list)
    _stamp: str = field(default_factory=lambda: time.strftime("%Y-%m-%d-%H%M%S"))

    def examine(self, visit: Visit) -> None:
        self.pending = []
        seen = _call(
            visit.host, Call.of(EXAMINING, examination.examine, self.names, self._forgotten)
        )
        self._seen, report = seen, visit.report
        system, answer = seen.snapshot.system, seen.snapshot.driver.answer
        report.system, report.user, report.gpus = system.title, system.user, answer.gpus
        report.driver = answer.cuda and f"{answer.version} (CUDA {answer.cuda})".strip()
        locks = {e.prefix: lock for e in seen.snapshot.envs if (lock := self._lock(visit, e))}
        case = Case(seen, self.library.lab.spec_of(visit.host.name), locks)
        faults = diagnose(case)
        report.findings = [fault.finding for fault in faults]
        report.verdict = "failed" if errors(report.findings) else "unverified"
        report.envs = [
            EnvReport(
                each.name,
                each.env.prefix,
                dict(sorted(each.packages.items())),
                lock=locks[each.env.prefix].name if each.env.prefix in locks else "",
                stack=" and ".join(map(str, each.builds)),
            )
            for each in case.envs
        ]
        self.pending = [repair for repair in repairs_of(faults) if repair not in self._made]

    def repair(self, visit: Visit) -> None:
        """A repair that fails ends this host's run, and the report says what came before it."""
        repairs, self.pending, system = self.pending, [], self._seen.snapshot.system
        for_root = "; ".join(without_secrets(each.summary) for each in repairs if each.as_root)
        needs_sudo = for_root and not system.is_root
        as_root = visit.run.sudo.arguments(visit.host, for_root) if needs_sudo else {}
        visit.begin("Repair")
        for repair in repairs:
            folder = ROOTS_BACKUPS if repair.as_root else f"{system.home}/{BACKUPS}"
            backup, arguments = f"{folder}/{self._stamp}", as_root if repair.as_root else {}
            undo = f"to undo: {'sudo ' if repair.as_root else ''}sh {backup}/{on_host.UNDO}"
            try:
                _call(
                    visit.host,
                    Call.of(REPAIRING, repair.function, backup, *repair.arguments),
                    arguments,
                )
                visit.report.changes.append(without_secrets(repair.summary))
            finally:
                changes = [line for line in visit.report.changes if line != undo] + [undo]
                visit.report.changes = sorted(changes, key=lambda line: line.startswith("to undo"))
            self._made.append(repair)
        if for_root:
            _call(visit.host, Call.of(REPAIRING, on_host.refresh_loader), as_root)
        self._forget_edited({repair.target for repair in repairs})
        self.examine(visit)

    def _forget_edited(self, places: set[str]) -> None:
        """The shell that started us keeps what those lines once set. A new one will not."""
        every = self._seen.settings + [s for env in self._seen.environments for s in env.settings]
        self._forgotten += [
            f"{each.variable}={each.entry}"
            for each in every
            if each.line and f"{each.line.path}:{each.line.number}" in places
        ]

    def _lock(self, visit: Visit, env: Env) -> Lock | None:
        """The lab's, or else a shipped one that has the very packages that the env was given."""
        assert env.record is not None
        record, name, lab = env.record, PurePosixPath(env.prefix).name, self.library.lab
        of_lab = [each for each in lab.spec_of(visit.host.name).envs if each.name == name]
        if of_lab and self.library.path.exists():
            locks = self.library.stack(of_lab[0]).locks
            return next((lock for lock in locks if lock.name == record.lock), None)
        if presets.lock_path(record.lock).exists():
            lock = presets.shipped_lock(record.lock)
            return lock if lock.contents == (record.lock, record.conda, record.wheels) else None
        return None


def _call(host: Host, call: Call[R], as_root: dict[str, Any] | None = None) -> R:
    arguments = dict(as_root or {})
    arguments |= call.connector_arguments(arguments.get("_stdin"))
    finished, output = host.run_shell_command(ANY_PYTHON, **arguments)
    return call.result(host, output.output_lines if finished else None)
