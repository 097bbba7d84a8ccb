"""wsl.exe's arguments, and what its failures mean."""

from __future__ import annotations

import json
import re

from pyinfra.api.exceptions import ConnectError

INSTALLED_AT = r"C:\Program Files\WSL\wsl.exe"
DEFAULT = "default"
# wsl.exe keeps quotes as part of a name, so a name must need none, in any shell.
NAME = re.compile(r"(?a)\w[\w.-]{0,255}")
CAUSE_OF_TOKEN = {
    "WSL_E_DISTRO_NOT_FOUND": "wsl-distro-missing",
    "WSL_E_DEFAULT_DISTRO_NOT_FOUND": "wsl-distro-missing",
}


class WslError(ConnectError):
    """`cause` is an id from the catalogue of causes."""

    def __init__(self, cause: str, evidence: str) -> None:
        super().__init__(evidence)
        self.cause = cause


def shell_in(distro: str, user: str | None) -> list[str]:
    """The arguments for a bash that reads its commands from stdin."""
    for name in filter(None, (distro, user)):
        if not NAME.fullmatch(name):
            raise WslError("wsl-failed", f"wsl.exe cannot take the name {name!r}")
    which = [] if distro == DEFAULT else ["-d", distro]
    return [*which, *(["-u", user] if user else []), "--exec", "bash"]


def text(output: bytes) -> str:
    """Its own messages are UTF-16 or UTF-8, by its version and the user's variables."""
    return output.decode(json.detect_encoding(output), "replace").replace("\r", "").strip()


def cause_of(output: bytes) -> str | None:
    """By the token, since the words are in Windows' language. None if wsl.exe never spoke."""
    token = re.search(rb"Wsl/(?:\w+/)*(\w+)", output.replace(b"\0", b""))
    if token:
        return CAUSE_OF_TOKEN.get(token[1].decode(), "wsl-failed")
    return "wsl-failed" if b"\0" in output else None
