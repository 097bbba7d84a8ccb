"""Makes this env use its own CUDA libraries however Python was started. Installed by wslgpu.

It does nothing until a framework is imported. WSLGPU_HOOK=0 turns it off.
"""

# This file is copied into each env, whose Python may be as old as 3.7. It runs at every start of
# Python, so it imports nothing more until it has work to do.
from __future__ import annotations

import os
import sys

FRAMEWORKS = frozenset(["tensorflow", "tf_keras", "keras", "torch", "jax", "jaxlib"])

# Conda's Python looks in its own lib folder before LD_LIBRARY_PATH, and the loader answers every
# later request for a name with the file it first found under that name.
BY_NAME = ("libstdc++.so.6", "libcuda.so.1", "libcuda.so", "libnvrtc.so")

# Each comes after those it needs, or the loader would search LD_LIBRARY_PATH for them.
BY_PATH = (
    "cudart",
    "nvJitLink",
    "nvrtc-builtins",
    "nvrtc",
    "cublasLt",
    "cublas",
    "cufft",
    "curand",
    "cusparse",
    "cusparseLt",
    "cusolver",
    "cupti",
    "nccl",
    "cudnn",
    "cudnn_graph",
    "cudnn_ops(_infer)?",
    "cudnn_ops_train",
    "cudnn_(cnn|adv)(_infer)?",
    "cudnn_(cnn|adv)_train",
    "cudnn_(engines_.*|heuristic|ext)",
)


def cuda_libraries(prefix: str, site_packages: str) -> list[str]:
    """The env's CUDA libraries in the order to load them, one file for each."""
    import glob
    import re

    folders = [*sorted(glob.glob(glob.escape(site_packages) + "/nvidia/*/lib")), prefix + "/lib"]
    found: dict[str, str] = {}
    for folder in folders:
        for name in sorted(os.listdir(folder)):  # puts libx.so.1 before libx.so.1.2.3
            match = re.fullmatch(r"lib((?:cu|nv|nccl)[^.]*)\.so\.[\d.]+", name)
            if match:
                found.setdefault(match.group(1), os.path.join(folder, name))
    return [
        path for wanted in BY_PATH for stem, path in found.items() if re.fullmatch(wanted, stem)
    ]


def load_libraries(prefix: str, site_packages: str) -> None:
    import contextlib
    import ctypes

    names = [name for name in BY_NAME if os.path.exists(os.path.join(prefix, "lib", name))]
    for library in names + cuda_libraries(prefix, site_packages):
        # A library that is broken is for the framework to report, if it needs that one at all.
        with contextlib.suppress(OSError):
            ctypes.CDLL(library)


def point_xla_at(root: str) -> None:
    import re

    option = "--xla_gpu_cuda_data_dir"
    others = re.sub(option + r"""=("[^"]*"|'[^']*'|\S*)""", "", os.environ.get("XLA_FLAGS", ""))
    value = f'"{root}"' if " " in root else root
    os.environ["XLA_FLAGS"] = f"{others} {option}={value}".strip()
    os.environ["CUDA_ROOT"] = root  # JAX prefers this to the flag
    # Older TensorFlow takes the first ptxas on PATH, whatever the flag says.
    tools = os.path.join(root, "bin")
    rest = [entry for entry in os.environ.get("PATH", os.defpath).split(":") if entry != tools]
    os.environ["PATH"] = ":".join([tools, *rest])


def prepare(site_packages: str) -> None:
    import json

    prefix = os.path.normpath(os.path.join(site_packages, "../../.."))
    for name in ("host-settings.json", "settings.json"):
        path = os.path.join(prefix, ".wslgpu", name)
        if os.path.exists(path):
            with open(path, encoding="utf-8") as stream:
                for variable, value in json.load(stream).items():
                    os.environ.setdefault(variable, value)
    for root in (site_packages + "/nvidia/cuda_nvcc", site_packages + "/nvidia/cu13", prefix):
        if os.path.isdir(root + "/nvvm/libdevice"):
            point_xla_at(root)
            break
    load_libraries(prefix, site_packages)


class FirstFrameworkImport:
    """An import finder that finds nothing. It only notices."""

    seen = False

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name in FRAMEWORKS and not self.seen:
            self.seen = True
            prepare(os.path.dirname(os.path.realpath(__file__)))


if __name__ == "_wslgpu_hook" and os.environ.get("WSLGPU_HOOK") != "0":
    sys.meta_path.insert(0, FirstFrameworkImport())
