"""Which GPUs an installed env's binaries have code for, read from the binaries themselves.

`python -m tests.stacks.architectures PREFIX` prints an entry for architectures.yaml.
"""

import mmap
import struct
import sys
from pathlib import Path

import yaml

FATBIN = struct.pack("<IHH", 0xBA55ED50, 1, 16)  # magic, version, size of the header
KINDS = {1: "ptx", 2: "sm"}
BINARIES = {
    "framework": ("libtensorflow_cc.so.2", "libtorch_cuda.so", "xla_cuda_plugin.so"),
    "cudnn": ("libcudnn_ops.so.?", "libcudnn_ops_infer.so.8"),
    "cublas": ("libcublas.so.??",),
    "nccl": ("libnccl.so.2",),
}


def recorded():
    return yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text())


def of_env(prefix):
    found = {
        part: [path for pattern in patterns for path in (prefix / "lib").rglob(pattern)]
        for part, patterns in BINARIES.items()
    }
    return {part: of_binary(paths[0]) for part, paths in found.items() if paths}


def of_binary(path):
    found = {kind: set() for kind in KINDS.values()}
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as data:
        start = data.find(FATBIN)
        while start >= 0:
            entry = start + 16
            end = entry + struct.unpack_from("<Q", data, start + 8)[0]
            while entry < end <= len(data):
                kind, header, size, architecture = struct.unpack_from("<H2xIQ12xI", data, entry)
                if kind in KINDS:
                    found[KINDS[kind]].add(architecture)
                entry += header + size or end
            start = data.find(FATBIN, start + 16)
    return {kind: sorted(architectures) for kind, architectures in found.items()}


if __name__ == "__main__":
    print(yaml.safe_dump(of_env(Path(sys.argv[1])), default_flow_style=None))
