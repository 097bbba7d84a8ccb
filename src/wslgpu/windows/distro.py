"""A distro, as any of its users, for several callers at once."""

from __future__ import annotations

from collections import defaultdict
from typing import IO

import gevent

from wslgpu.windows import wsl_exe
from wslgpu.windows.machines import Windows
from wslgpu.windows.session import NeverStarted, Reply, Session
from wslgpu.windows.wsl_exe import WslError

BOOT_PATIENCE = 120  # seconds; the first start after a reboot also starts WSL's virtual machine


class Distro:
    def __init__(self, windows: Windows, name: str) -> None:
        self.windows, self.name = windows, name
        self._programs = windows.programs
        self._idle: dict[str | None, list[Session]] = defaultdict(list)

    def boot(self, user: str | None) -> None:
        self._idle[user].append(self._open(user))

    def request(
        self, user: str | None, kind: str, argument: str, source: IO[bytes], seconds: float | None
    ) -> Reply:
        session = self._idle[user].pop() if self._idle[user] else self._open(user)
        try:
            with gevent.Timeout(seconds, TimeoutError):
                reply = session.request(kind, argument, source)
        except BaseException:
            session.close()
            raise
        self._idle[user].append(session)
        return reply

    def close(self) -> None:
        for sessions in self._idle.values():
            while sessions:
                sessions.pop().close()

    def _open(self, user: str | None) -> Session:
        arguments, said = wsl_exe.shell_in(self.name, user), "there is no wsl.exe"
        for program in self._programs:
            session = Session(self.windows.start(program, arguments))
            too_slow = WslError("wsl-failed", f"the distro did not start in {BOOT_PATIENCE} s")
            try:
                with gevent.Timeout(BOOT_PATIENCE, too_slow):
                    session.begin()
            except NeverStarted as failure:
                session.close()
                said = wsl_exe.text(failure.output)
                if cause := wsl_exe.cause_of(failure.output):
                    raise WslError(cause, f"{said}{self._alternatives(cause, program)}") from None
            except BaseException:
                session.close()
                raise
            else:
                self._programs = [program]
                return session
        raise WslError("wsl-missing", said)

    def _alternatives(self, cause: str, program: str) -> str:
        if cause != "wsl-distro-missing":
            return ""
        listing = self.windows.start(program, ["--list", "--quiet"])
        output = b""
        with gevent.Timeout(BOOT_PATIENCE, False):
            output = b"".join(iter(lambda: listing.read(1 << 16), b""))
        listing.close()
        names = ", ".join(wsl_exe.text(output).split()) or "no distro"
        return f"\nThe Windows account {self.windows.account} has: {names}"
