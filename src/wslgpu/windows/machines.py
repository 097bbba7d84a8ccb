"""The Windows that runs wsl.exe: the one we are on, or one that we reach over SSH."""

from __future__ import annotations

import getpass
import os
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from wslgpu.windows.wsl_exe import INSTALLED_AT

if TYPE_CHECKING:
    from paramiko import SSHClient

PATIENCE = 60


@dataclass(frozen=True)
class Process:
    """Its stderr comes with its stdout."""

    write: Callable[[bytes], object]
    read: Callable[[int], bytes]  # what has come, after waiting for some; nothing at the end
    close: Callable[[], object]


class Windows(Protocol):
    account: str  # whose distros these are
    programs: list[str]  # the ways to name wsl.exe, the best first

    def start(self, program: str, arguments: list[str]) -> Process: ...


class ThisWindows:
    """From Windows itself, or from a distro on it."""

    def __init__(self) -> None:
        from_a_distro = "/mnt/c/" + INSTALLED_AT[3:].replace("\\", "/")
        found = map(shutil.which, ("wsl.exe", INSTALLED_AT, from_a_distro))
        self.programs = [program for program in found if program]
        self.account = this_account()

    def start(self, program: str, arguments: list[str]) -> Process:
        from gevent import subprocess

        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        child = subprocess.Popen([program, *arguments], **pipes)

        def write(data: bytes) -> None:
            child.stdin.write(data)
            child.stdin.flush()

        def close() -> None:
            child.terminate()
            child.wait()

        return Process(write, child.stdout.read1, close)


class RemoteWindows:
    def __init__(self, client: SSHClient) -> None:
        self._client = client
        # Each shell expands only its own kind of variable.
        _, output, _ = client.exec_command('echo "<%USERNAME%|$env:USERNAME>"', timeout=PATIENCE)
        answer = re.search(r"<([^<>]*)\|([^<>]*)>", output.read().decode(errors="replace"))
        of_cmd, of_powershell = answer.groups() if answer else ("", "")
        is_powershell = of_cmd == "%USERNAME%" and not of_powershell.endswith(":USERNAME")
        self.account = of_powershell if is_powershell else of_cmd.replace("%USERNAME%", "")
        # System32's launcher can fail in the session that sshd runs in.
        installed = f"& '{INSTALLED_AT}'" if is_powershell else f'"{INSTALLED_AT}"'
        self.programs = [installed, "wsl.exe"]

    def start(self, program: str, arguments: list[str]) -> Process:
        transport = self._client.get_transport()
        assert transport is not None
        channel = transport.open_session(timeout=PATIENCE)
        channel.set_combine_stderr(True)
        channel.exec_command(" ".join([program, *arguments]))

        def write(data: bytes) -> None:
            # Of plain bytes, paramiko would copy the rest after each packet.
            channel.sendall(memoryview(data))  # type: ignore[arg-type]

        return Process(write, channel.recv, channel.close)


def this_account() -> str:
    """A distro can tell only by the folders that Windows adds to its PATH."""
    if os.name == "nt":
        return getpass.getuser()
    found = re.search(r"/mnt/\w/Users/([^/:]+)/AppData", os.environ.get("PATH", ""))
    return found[1] if found else ""
