"""Folders that a variable names, which may be gone or another user's."""

from __future__ import annotations

import os


def names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))  # noqa: PTH208
    except OSError:
        return []
