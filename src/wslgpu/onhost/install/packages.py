"""Adds packages to a prefix that we own, from delivered files, and takes packages out of it."""

from __future__ import annotations

import contextlib
import json
import shutil
import time
from dataclasses import replace
from pathlib import Path

from wslgpu.onhost import files, layout, record
from wslgpu.onhost.install.prefix import owned
from wslgpu.onhost.install.workspace import Delivery, workspace
from wslgpu.onhost.probe import envs, packages

BIGGEST_EDIT = 1 << 20  # a larger file that differs is damage, not somebody's work
UV = ("--no-config", "--no-progress", "--no-python-downloads")


def remove(prefix: str, conda: list[str], wheels: list[str]) -> None:
    """Deletes the files that the packages list.

    The installers' own removal needs the metadata and the Python that a damaged env has lost.
    """
    root = Path(prefix)
    with workspace() as space:
        owned(root)
        all_conda, all_wheels = envs.installed(root)
        going = [package for package in all_conda if package.name in conda]
        going += [package for package in all_wheels if package.name in wheels]
        altered = packages.altered_files(all_conda + all_wheels, thorough=True)
        edited = [Path(path) for p in going for path in altered.intersection(p.manifest)]
        edited = [path for path in edited if path.is_file()]
        if edited:
            _back_up(edited, root)
            space.forget_unpacked()
        for package in going:
            _delete(package, root)


def _back_up(paths: list[Path], root: Path) -> None:
    folder = root / layout.BACKUPS / time.strftime("%Y-%m-%d-%H%M%S")
    for path in paths:
        if path.stat().st_size <= BIGGEST_EDIT and root.resolve() in path.resolve().parents:
            copy = folder / path.resolve().relative_to(root.resolve())
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, copy)


def _delete(package: packages.Installed, root: Path) -> None:
    inside = root.resolve()
    by_folder: dict[Path, list[Path]] = {}
    # The metadata goes last: while it is there, the next run sees what is left to do.
    for path in map(Path, package.manifest):
        if package.metadata not in (path, path.parent):
            by_folder.setdefault(path.parent, []).append(path)
    for folder, paths in sorted(by_folder.items(), reverse=True):
        real = folder.resolve()
        if inside not in (real, *real.parents):
            continue
        for path in paths:
            with contextlib.suppress(FileNotFoundError, IsADirectoryError):
                path.unlink()
        shutil.rmtree(real / "__pycache__", ignore_errors=True)
        # An empty folder left behind would import as a namespace package.
        with contextlib.suppress(OSError):
            while real != inside:
                real.rmdir()
                real = real.parent
    if package.metadata.is_dir():
        shutil.rmtree(package.metadata)
    else:
        package.metadata.unlink(missing_ok=True)


def add_conda(prefix: str, micromamba: Delivery, items: list[Delivery], urls: list[str]) -> None:
    """`urls` are where the items are published, for conda to name their channel."""
    with workspace(micromamba, *items) as space:
        owned(Path(prefix))
        lines = [f"{Path(item['path']).as_uri()}#sha256:{item['sha256']}" for item in items]
        with space.listing(["@EXPLICIT", *lines]) as listing:
            space.run(
                *(space.tool("micromamba", micromamba), "install", "--yes", "--no-rc", "--offline"),
                *("--no-pyc", "--safety-checks", "enabled", "--extra-safety-checks"),
                *("--prefix", prefix, "--file", listing),
            )
        for item, url in zip(items, urls):
            stem = item["name"].replace(".tar.bz2", "").replace(".conda", "")
            path = Path(prefix, "conda-meta", f"{stem}.json")
            origin = {"url": url, "channel": url.rsplit("/", 1)[0]}
            files.write(path, json.dumps({**json.loads(files.read(path)), **origin}, indent=1))


def add_wheels(prefix: str, uv: Delivery, items: list[Delivery]) -> None:
    with workspace(uv, *items) as space:
        owned(Path(prefix))
        # By name and not by path, so that `pip freeze` shows versions.
        lines = [f"--find-links {Path(item['path']).parent.as_uri()}" for item in items]
        for item in items:
            name, version = item["name"].split("-")[:2]
            lines.append(f"{name}=={version} --hash=sha256:{item['sha256']}")
        with space.listing(lines) as listing:
            space.run(
                *(space.tool("uv", uv), "pip", "install", *UV, "--offline", "--no-index"),
                *("--require-hashes", "--no-deps", "--link-mode", "hardlink"),
                *("--python", f"{prefix}/bin/python", "--requirements", listing),
            )


def add_source(prefix: str, uv: Delivery, name: str, line: str, options: list[str]) -> None:
    """The one step in which the host itself goes online: for the source, and for build tools."""
    root = Path(prefix)
    with workspace(uv) as space:
        old = owned(root)
        with space.listing([*options, line]) as listing:
            space.run(
                *(space.tool("uv", uv), "pip", "install", *UV, "--no-deps", "--system-certs"),
                *("--python", f"{prefix}/bin/python", "--requirements", listing),
                online=True,
            )
        record.save(replace(old, built={**old.built, name: line}), root)
