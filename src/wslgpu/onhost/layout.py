"""Where things are on a host."""

from __future__ import annotations

import os
from pathlib import Path

WSL_LIB = "/usr/lib/wsl/lib"
LINKS = "/usr/local/lib/wslgpu"
LOADER_CONFIG = "/etc/ld.so.conf.d/000-wslgpu.conf"
NVIDIA_SMI = "/usr/local/bin/nvidia-smi"

# Inside an env.
RECORD = ".wslgpu/record.json"
SETTINGS = ".wslgpu/settings.json"
HOST_SETTINGS = ".wslgpu/host-settings.json"
BACKUPS = ".wslgpu/backups"


def cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "wslgpu")


def store() -> Path:
    return cache() / "store"


def inbox() -> Path:
    return cache() / "inbox"


def known_envs() -> Path:
    """Conda's own list of envs, which `conda env list` shows."""
    return Path.home() / ".conda/environments.txt"
