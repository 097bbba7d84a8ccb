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
# Each library's own version, by the major version of CUDA.
VERSIONS: dict[str, dict[str, object]] = {
    "11": {"cudart": "11.0", "cublas": 11, "cublasLt": 11, "cufft": 10, "cusolver": 11},
    "12": {"cudart": 12, "cublas": 12, "cublasLt": 12, "cufft": 11, "cusolver": 11},
    "13": {"cudart": 13, "cublas": 13, "cublasLt": 13, "cufft": 12, "cusolver": 12},
}
SPARSE_VERSIONS = {"11": 11, "12": 12, "13": 12}


def sonames(cuda: str, cudnn: str) -> list[str]:
    """The libraries that a build for these major versions opens."""
    if cuda not in VERSIONS:
        raise CheckFailed(f"this build is for CUDA {cuda}" if cuda else "this is a CPU-only build")
    versions = {**VERSIONS[cuda], "cusparse": SPARSE_VERSIONS[cuda], "cudnn": cudnn}
    versions.update({f"cudnn_{part}": cudnn for part in CUDNN_PARTS.get(cudnn, [])})
    return [f"lib{name}.so.{version}" for name, version in versions.items()]


def load_all(names: list[str]) -> dict[str, Any]:
    problems = []
    for name in names:
        try:
            ctypes.CDLL(name)
        except OSError as error:
            problems.append(str(error))
    if problems:
        raise CheckFailed("\n".join(problems))
    return {"detail": f"{len(names)} libraries load by name"}


def loaded() -> dict[str, list[str]]:
    """Judged by the mapped files: cudnnGetVersion misses a stale part beside a good main one."""
    paths = set(re.findall(r" (/.*/libcud[^/\n]*)$", files.read("/proc/self/maps"), re.MULTILINE))
    return {
        label: sorted(path for path in paths if Path(path).name.startswith(start))
        for label, start in (("cudnn", "libcudnn"), ("libcuda", "libcuda.so"))
    }


def installed_version(library: str) -> str:
    """The major version in the name of the env's own copy, for builds that do not say theirs."""
    found = [
        *Path(sys.prefix).glob(f"lib/python3*/site-packages/nvidia/*/lib/lib{library}.so.*"),
        *Path(sys.prefix).glob(f"lib/lib{library}.so.*"),
    ]
    if not found:
        raise CheckFailed(f"lib{library}.so is not in the env")
    return found[0].name.split(".")[2]
