"""One read-only look at a host. `python -m wslgpu.onhost.probe [ENV...]` prints it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from wslgpu.onhost import files, layout
from wslgpu.onhost.probe import conda, disks, driver, envs, stored, system


@dataclass(frozen=True)
class Snapshot:
    system: system.System
    driver: driver.Driver
    linkage: dict[str, str]  # fingerprints of the files that link WSL's driver in
    condas: list[conda.Conda]  # the one the user's shell starts comes first
    startup_files: list[conda.StartupFile]
    envs: list[envs.Env]
    disks: list[disks.Disk]
    stored: dict[str, str]  # SHA-256: path, of the downloads that the host can already read


def take_snapshot(env_names: list[str], apt: list[str], stores: list[str]) -> Snapshot:
    """`env_names` may hold prefixes too."""
    host = system.examine(apt)
    startup_files = conda.startup_files()
    condas = conda.installations(startup_files)
    prefixes = conda.find_envs(env_names, condas)
    folders = [Path.home(), layout.cache(), *(Path(found.root) for found in condas), *prefixes]
    return Snapshot(
        system=host,
        driver=driver.examine(),
        linkage=files.fingerprints(
            [layout.LOADER_CONFIG, f"{layout.LINKS}/libcuda.so", layout.NVIDIA_SMI]
        ),
        condas=condas,
        startup_files=startup_files,
        envs=[envs.examine(str(prefix)) for prefix in prefixes],
        disks=disks.examine(folders, on_wsl=host.kind == "wsl2"),
        stored=stored.examine(stores),
    )
