"""Envs with the names, folders and library headers of real ones, and none of their gigabytes."""

import subprocess
import sys
from dataclasses import dataclass

from tests.doctor.clinic import build_library
from tests.hosts.host import HOME, Host
from tests.servers import make_wheel
from wslgpu.onhost.verify.libraries import sonames

PYTHON = "python3.13"  # Debian 13's


@dataclass
class LookAlike:
    host: Host
    name: str

    def __post_init__(self):
        self.prefix = f"{HOME}/miniforge3/envs/{self.name}"
        self.folder = self.host.home / "miniforge3/envs" / self.name
        self.site = self.folder / "lib" / PYTHON / "site-packages"
        self.site.mkdir(parents=True)
        (self.folder / "conda-meta").mkdir()
        self.write("pyvenv.cfg", "home = /usr/bin\ninclude-system-site-packages = false\n")
        self.write(f"include/{PYTHON}/Python.h", "")
        (self.folder / "bin").mkdir()
        (self.folder / "bin/python").symlink_to("/usr/bin/python3")

    def write(self, path, text):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_text(text)

    def tool(self, path, says):
        self.write(path, f"#!/bin/sh\necho '{says}'\n")
        (self.folder / path).chmod(0o755)

    def add(self, *pins, requires=""):
        for name, version in (pin.replace("-", "_").split("==") for pin in pins):
            for old in self.site.glob(f"{name}-*.dist-info"):
                old.rename(self.folder / old.name)
            metadata = f"Name: {name}\nVersion: {version}\nRequires-Dist: {requires}\n"
            self.write(self.site / f"{name}-{version}.dist-info/METADATA", metadata)
        return self

    def add_from_conda(self, stem):
        self.write(f"conda-meta/{stem}.json", "{}")

    def add_cudnn(self, version, folder=None):
        code = f"long cudnnGetVersion(void) {{ return {version}; }}"
        major = str(version)[0]
        folder = folder or self.site / "nvidia/cudnn/lib"
        main = build_library(folder / f"libcudnn.so.{major}", code)
        for name in sonames("12", major):
            if name.startswith("libcudnn_"):
                (folder / name).write_bytes(main.read_bytes())

    def with_tensorflow(self, version="2.19.1", flags="xla_dump_to"):
        self.add(f"tensorflow=={version}", "nvidia-cudnn-cu12==9.3.0.75", "numpy==1.26.4")
        runpath = (
            "-Wl,--enable-new-dtags,-rpath,$ORIGIN/../nvidia/cudnn/lib:$ORIGIN/../nvidia/cu/lib"
        )
        framework = self.site / "tensorflow/libtensorflow_framework.so.2"
        build_library(framework, f'const char *flags = "{flags}";', runpath)
        for name in sonames("12", "9"):
            if "cudnn" not in name:
                self.write(self.site / "nvidia/cu/lib" / name, "")
        self.add_cudnn(90300)
        self.write(self.site / "nvidia/cuda_nvcc/nvvm/libdevice/libdevice.10.bc", "")
        self.tool(self.site / "nvidia/cuda_nvcc/bin/ptxas", "release 12.6, V12.6.85")
        return self

    def with_torch(self):
        self.add("torch==2.7.1", requires="nvidia-cudnn-cu12==9.5.1.17; os_name == 'posix'")
        self.add(
            "nvidia-cuda-runtime-cu12==12.6.77", "nvidia-cudnn-cu12==9.5.1.17", "triton==3.3.1"
        )
        self.add_cudnn(90501)
        cudnn = self.site / "nvidia/cudnn/lib/libcudnn.so.9"
        build_library(self.site / "torch/lib/libtorch_cuda.so", "", "-Wl,--no-as-needed", cudnn)
        return self

    def with_pip(self, *pins):
        """The real one, which can install these and nothing else."""
        install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--system-certs"]
        subprocess.run(
            [*install, "--python", sys.executable, "--target", self.site, "pip"], check=True
        )
        for pin in pins:
            make_wheel(self.host.home / "wheels", *pin.split("=="))
        self.write("pip.conf", f"[global]\nno-index = true\nfind-links = {HOME}/wheels\n")
        return self
