"""One env, as the user's shell would start it."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from wslgpu.onhost.doctor import compilers, interpreter, loader, modules, shell
from wslgpu.onhost.probe import driver, envs
from wslgpu.onhost.verify.supervisor import FRAMEWORKS

HOOK = "_wslgpu_hook.pth"


@dataclass(frozen=True)
class Environment:
    prefix: str
    kind: str  # conda, venv or system
    python: str  # the program
    site: str
    writable: bool
    linked: bool  # it has our start-up hook, switched on
    jobs: list[envs.Job]
    settings: list[shell.Setting]
    conda: dict[str, str]  # name: version
    conda_builds: dict[str, str]
    interpreter: interpreter.Interpreter
    # What its lib folder and LD_LIBRARY_PATH put before the system's.
    driver: dict[str, driver.Library]
    libraries: dict[str, loader.Pick]  # its own
    lookups: dict[str, loader.Lookup]  # by framework
    compilers: compilers.Compilers
    troubles: list[modules.Trouble]


def site_of(prefix: Path) -> str:
    """Empty for a folder that is no env. Debian's own Python keeps what pip adds elsewhere."""
    if prefix == Path("/usr"):
        return f"/usr/local/lib/{Path('/usr/bin/python3').resolve().name}/dist-packages"
    return str(envs.site_packages(prefix) or "") if os.access(prefix, os.R_OK) else ""


def frameworks_in(*sites: str) -> list[str]:
    names = {name for site in sites for name in interpreter.distributions(site)}
    return [framework for framework, packages in FRAMEWORKS.items() if names.intersection(packages)]


def examine(root: Path, session: shell.Session) -> Environment:
    prefix, site, variables = str(root), site_of(root), session.environment
    python = root / ("bin/python" if (root / "bin/python").exists() else "bin/python3")
    started = interpreter.examine(prefix, python, site, variables)
    sites = [folder.path for folder in started.folders if os.access(folder.path, os.R_OK)]
    search_path = shell.entries("LD_LIBRARY_PATH", variables.get("LD_LIBRARY_PATH", ""))
    linked = Path(site, HOOK).exists() and variables.get("WSLGPU_HOOK") != "0"
    hooked = loader.loaded_by_hook(prefix, site) if linked else {}
    conda = [path.stem.rsplit("-", 2) for path in root.glob("conda-meta/*-*-*.json")]
    is_conda, is_venv = (root / "conda-meta").exists(), (root / "pyvenv.cfg").exists()
    return Environment(
        prefix=prefix,
        kind="conda" if is_conda else "venv" if is_venv else "system",
        python=str(python),
        site=site,
        writable=os.access(site, os.W_OK),
        linked=linked,
        jobs=envs.jobs(root) if is_conda or is_venv else [],
        settings=session.settings,
        conda={name: version for name, version, _ in conda},
        conda_builds={name: build for name, _, build in conda},
        interpreter=started,
        driver=driver.in_folders([f"{prefix}/lib"] * is_conda + search_path),
        libraries=loader.own_libraries(prefix, site),
        lookups={
            framework: loader.look_up(framework, python, sites, search_path, hooked)
            for framework in frameworks_in(*sites)
        },
        compilers=compilers.examine(prefix, site, variables),
        troubles=modules.examine(python, sites, variables),
    )
