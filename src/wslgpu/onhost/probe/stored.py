"""The downloads that a host can already read."""

from __future__ import annotations

import contextlib
from pathlib import Path

from wslgpu.onhost import layout


def examine(other_stores: list[str]) -> dict[str, str]:
    """SHA-256: path. Installers check the hash, and so this need not."""
    found = {}
    for path in layout.inbox().glob("*.*.*"):  # the whole uploads of a run that was cut short
        sha256, size = path.name.split(".")[:2]
        with contextlib.suppress(FileNotFoundError):
            if str(path.stat().st_size) == size:
                found[sha256] = str(path)
    for store in [*map(Path, other_stores), layout.store()]:
        with contextlib.suppress(PermissionError):  # the controller's path is another user's here
            found.update({path.parent.name: str(path) for path in store.glob("?" * 64 + "/[!.]*")})
    return found
