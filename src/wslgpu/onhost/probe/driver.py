"""Which files the loader takes for the driver's library, and what the driver says."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path

from wslgpu.onhost import layout, process
from wslgpu.onhost.probe import cuda

NAMES = ("libcuda.so.1", "libcuda.so")
DEFAULT_FOLDERS = ("/lib/x86_64-linux-gnu", "/usr/lib/x86_64-linux-gnu", "/lib", "/usr/lib")


@dataclass(frozen=True)
class Library:
    path: str
    target: str  # after following links
    kind: str  # wsl, stub or linux


@dataclass(frozen=True)
class Driver:
    system: dict[str, Library]  # what each name resolves to without LD_LIBRARY_PATH
    overrides: dict[str, Library]  # what LD_LIBRARY_PATH puts before that
    wsl_files: list[str]
    library: Library | None  # the one that was asked, and that envs are linked to
    answer: cuda.Answer


def examine() -> Driver:
    answers: dict[str, cuda.Answer] = {}

    def ask(path: str) -> cuda.Answer:
        target = os.path.realpath(path)
        if target not in answers:
            answers[target] = cuda.ask(path)
        return answers[target]

    def identify(path: str) -> Library:
        target = os.path.realpath(path)
        # Only the answer gives away a stub that was copied out of its folder.
        if "/stubs/" in target or ask(path).code == cuda.STUB_LIBRARY:
            return Library(path, target, "stub")
        return Library(path, target, "wsl" if target.startswith("/usr/lib/wsl/") else "linux")

    def resolve(paths: list[str]) -> dict[str, Library]:
        first = {Path(path).name: path for path in reversed(paths) if os.access(path, os.R_OK)}
        return {name: identify(first[name]) for name in NAMES if name in first}

    search_path = [entry for entry in os.environ.get("LD_LIBRARY_PATH", "").split(":") if entry]
    system = resolve(_cached() + _in_folders(*DEFAULT_FOLDERS))
    overrides = resolve(_in_folders(*search_path))
    library = {**overrides, **resolve(_in_folders(layout.WSL_LIB)), **system}.get(NAMES[0])
    return Driver(
        system=system,
        overrides=overrides,
        wsl_files=sorted(path.name for path in Path(layout.WSL_LIB).glob("*")),
        library=library,
        answer=ask(library.path) if library else cuda.Answer(),
    )


def _in_folders(*folders: str) -> list[str]:
    return [f"{folder}/{name}" for folder in folders for name in NAMES]


def _cached() -> list[str]:
    if not Path("/sbin/ldconfig").exists():
        return []
    listing = process.attempt("/sbin/ldconfig", "-p").stdout
    del process.transcript[-2:]  # a thousand lines that nobody wants in the log
    return re.findall(r"^\slibcuda\.so\S* \(libc6,x86-64.*\) => (.+)$", listing, re.MULTILINE)
