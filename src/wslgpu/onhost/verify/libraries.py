"""Which CUDA libraries this process can load, and which it has."""

from __future__ import annotations

import ctypes
import re
import sys
from pathlib import Path
from typing import Any

from wslgpu.onhost import files
from wslgpu.onhost.verify.results import CheckFailed

CUDNN_PARTS = {
    "8": [f"{part}_{use}" for part in ("ops", "cnn", "adv") for use in ("infer", "train")],
    "9": [
        *("graph", "ops", "cnn", "adv", "heuristic"),
        *("engines_precompiled", "engines_runtime_compiled"),
    ],
}
PARTS = ("cudart", "cublas", "cublasLt", "cufft", "cusolver", "cusparse")
VERSIONS = {  # of those parts, by the major version of CUDA
    "11": ("11.0", "11", "11", "10", "11", "11"),
    "12": ("12", "12", "12", "11", "11", "12"),
    "13": ("13", "13", "13", "12", "12", "12"),
}


def sonames(cuda: str, cudnn: str) -> list[str]:
    """The libraries that a build for these major versions opens."""
    if not cuda:
        raise CheckFailed("this is a CPU-only build")
    if cuda in VERSIONS:
        versions = dict(zip(PARTS, VERSIONS[cuda]))
    else:  # before CUDA 11, each minor release had names of its own
        versions = {part: ".".join(_own_copy(part)[2:4]) for part in PARTS if part != "cublasLt"}
    versions.update(
        {"cudnn": cudnn}, **{f"cudnn_{part}": cudnn for part in CUDNN_PARTS.get(cudnn, [])}
    )
    return [f"lib{name}.so.{version}" for name, version in versions.items()]


def load_all(names: list[str], finds_wheels: bool) -> dict[str, Any]:
    """With `finds_wheels`, the framework itself looks in the folders of NVIDIA's wheels."""
    problems, waiting = [], []
    for name in names:
        problem = _why_not(name)
        by_path = [_why_not(str(path)) for path in _in_env(name)] if problem else []
        # A part of newer cuDNN links to the driver's library, which a host without a GPU lacks.
        if any(each.startswith("libcuda.so.1:") for each in by_path):
            waiting.append(name)
        elif problem and not (finds_wheels and "" in by_path):
            problems.append(problem)
    if problems:
        raise CheckFailed("\n".join(problems))
    lacking = f"; only a driver is lacking for {', '.join(waiting)}" if waiting else ""
    return {"detail": f"{len(names) - len(waiting)} libraries load{lacking}"}


def _why_not(library: str) -> str:
    try:
        ctypes.CDLL(library)
    except OSError as error:
        return str(error)
    return ""


def loaded() -> dict[str, list[str]]:
    """Judged by the mapped files: cudnnGetVersion misses a stale part beside a good main one."""
    paths = set(re.findall(r" (/.*/libcud[^/\n]*)$", files.read("/proc/self/maps"), re.MULTILINE))
    return {
        label: sorted(path for path in paths if Path(path).name.startswith(start))
        for label, start in (("cudnn", "libcudnn"), ("libcuda", "libcuda.so"))
    }


def installed_version(library: str) -> str:
    """The major version in the name of the env's own copy, for builds that do not say theirs."""
    return _own_copy(library)[2]


def _own_copy(library: str) -> list[str]:
    """The parts of its shortest name that has a version."""
    found = _in_env(f"lib{library}.so.*")
    if not found:
        raise CheckFailed(f"lib{library}.so is not in the env")
    return min((path.name for path in found), key=len).split(".")


def _in_env(pattern: str) -> list[Path]:
    folders = ("lib/python3*/site-packages/nvidia/*/lib", "lib")
    return [path for folder in folders for path in Path(sys.prefix).glob(f"{folder}/{pattern}")]
