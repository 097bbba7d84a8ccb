"""The checks of a no-change run, as anyone would write them with pyinfra's own operations."""

from pathlib import Path

from pyinfra import host
from pyinfra.facts.files import File
from pyinfra.facts.server import Arch, Command, Home, KernelVersion, LinuxDistribution
from pyinfra.operations import apt, files, server

expected = Path(host.data.expected)  # copies of what the host should hold
home = host.get_fact(Home)
prefix = f"{home}/conda/envs/gym"
site = f"{prefix}/lib/python3.11/site-packages"

for fact in (LinuxDistribution, Arch, KernelVersion):
    host.get_fact(fact)
host.get_fact(File, "/dev/dxg")
host.get_fact(Command, "df -k . /mnt/c")
host.get_fact(Command, "/sbin/ldconfig -p | grep libcuda")
host.get_fact(Command, "/usr/lib/wsl/lib/nvidia-smi --query-gpu=name,compute_cap,memory.free")
host.get_fact(Command, f"ls -l /proc/[0-9]*/exe 2>/dev/null | grep {prefix} || true")

apt.packages(packages=["libtiff6", "libx11-6"], _sudo=True)
files.link(
    path="/usr/local/lib/wslgpu/libcuda.so", target="/usr/lib/wsl/lib/libcuda.so.1", _sudo=True
)
files.link(path="/usr/local/bin/nvidia-smi", target="/usr/lib/wsl/lib/nvidia-smi", _sudo=True)
files.line(path="/etc/ld.so.conf.d/000-wslgpu.conf", line="/usr/local/lib/wslgpu", _sudo=True)

if not host.get_fact(File, f"{home}/conda/bin/conda"):
    server.shell(commands="exit 1")  # here it would install conda
files.line(path=f"{home}/.bashrc", line="conda.sh")
files.line(path=f"{home}/.conda/environments.txt", line=prefix)

packages = host.get_fact(Command, f"ls -d {prefix}/conda-meta/*.json {site}/*.dist-info")
sizes = host.get_fact(Command, host.data.sizes_command)
if f"{packages} {sizes}".split() != (expected / "packages").read_text().split():
    server.shell(commands="exit 1")  # here it would install the env

for name in ("libcuda.so", "libcuda.so.1"):
    files.link(path=f"{prefix}/lib/{name}", target="/usr/lib/wsl/lib/libcuda.so.1")
for path in (
    f"{site}/_wslgpu_hook.py",
    f"{site}/_wslgpu_hook.pth",
    f"{prefix}/pyvenv.cfg",
    f"{prefix}/.wslgpu/settings.json",
    f"{home}/.local/share/jupyter/kernels/wslgpu-gym/kernel.json",
):
    files.put(src=str(expected / Path(path).name), dest=path)
