"""Becoming root: only when a step needs it, and with at most one question for all hosts."""

from __future__ import annotations

import getpass
import os
import sys
from collections.abc import Callable
from typing import Any

from pyinfra.api import Host

from wslgpu.diagnosis.findings import finding
from wslgpu.errors import Problem

VARIABLE = "WSLGPU_SUDO_PASSWORD"


class Sudo:
    def __init__(self, before_prompt: Callable[[], None]) -> None:
        # Taken out, so that no child process and no local host inherits it.
        self._password = os.environ.pop(VARIABLE, None)
        self._before_prompt = before_prompt

    def arguments(self, host: Host, purpose: str) -> dict[str, Any]:
        """What makes an operation run as root on the host."""
        if _works(host, "sudo -n true"):
            return {"_sudo": True}
        if not _works(host, "command -v sudo"):
            fix = "Have an administrator install sudo, or make these changes."
            raise Problem(finding("needs-root", f"there is no sudo, for: {purpose}", fix=fix))
        if self._password is None and sys.stdin.isatty():
            self._before_prompt()
            self._password = getpass.getpass(f"{purpose}\nsudo password on {host.name}: ")
        if self._password is None:
            raise Problem(finding("needs-root", f"sudo wants a password, for: {purpose}"))
        # pyinfra's own way puts the password in the command line, where `ps` shows it.
        arguments = {"_shell_executable": "sudo -S -k -H -p '' sh", "_stdin": [self._password]}
        if not _works(host, "true", **arguments):
            fix = "Check the password, and that this user may use sudo."
            raise Problem(finding("needs-root", f"sudo refused, for: {purpose}", fix=fix))
        return arguments


def _works(host: Host, command: str, **arguments: Any) -> bool:
    # Silent, or pyinfra would see sudo's complaint and put up a prompt of its own.
    return host.run_shell_command(f"{command} >/dev/null 2>&1", _timeout=60, **arguments)[0]
