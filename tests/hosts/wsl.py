"""Gives a host the look of WSL 2, with the simulated driver."""

import subprocess
from pathlib import Path

RTX_3080 = ("NVIDIA GeForce RTX 3080 Ti Laptop GPU", "8.6", 7000)
GTX_1080 = ("NVIDIA GeForce GTX 1080", "6.1", 7000)
RTX_5070 = ("NVIDIA GeForce RTX 5070", "12.0", 7000)
KERNEL = "6.6.87.2-microsoft-standard-WSL2"


def build_driver(folder, gpus=(RTX_3080,), cuda=12080, version="572.16", on_init="return 0"):
    """A GPU is its name, compute capability and free MiB."""
    folder.mkdir(parents=True, exist_ok=True)
    rows = ",".join(f'{{"{name}",{cc.replace(".", ",")},{free}}}' for name, cc, free in gpus)
    macros = [f"-DGPUS={rows}", f"-DCUDA={cuda}", f'-DDRIVER="{version}"', f"-DON_INIT={on_init}"]
    # As on WSL, the three names of libcuda are files and not links.
    for name in ("libcuda.so", "libcuda.so.1", "libcuda.so.1.1", "libnvidia-ml.so.1"):
        soname = f"-Wl,-soname,{name.partition('.')[0]}.so.1"
        source = Path(__file__).with_name("driver.c")
        (folder / name).unlink(missing_ok=True)
        flags = ["-shared", "-fPIC", "-nostdlib", "-fno-stack-protector", soname, *macros]
        subprocess.run(["gcc", *flags, source, "-o", folder / name], check=True)
    return folder / "libcuda.so.1"


def disguise(host, kernel=KERNEL, **driver):
    host.as_root(
        f"""
        mkdir -p /run/WSL /usr/lib/wsl/lib /mnt/c
        echo {kernel} > /run/osrelease
        mount --bind /run/osrelease /proc/sys/kernel/osrelease
        touch /dev/dxg
        mount -t tmpfs -o mode=755 tmpfs /usr/lib/wsl/lib
        """
    )
    restart(host, **driver)


def restart(host, **driver):
    """What WSL does at each start, with whichever driver Windows then has."""
    host.as_root("rm -f /usr/lib/wsl/lib/*")
    build_driver(host.root / "usr/lib/wsl/lib", **driver)
    host.as_root(
        """
        printf '#!/bin/sh\\necho simulated nvidia-smi\\n' > /usr/lib/wsl/lib/nvidia-smi
        chmod 755 /usr/lib/wsl/lib/*
        echo /usr/lib/wsl/lib > /etc/ld.so.conf.d/ld.wsl.conf
        ldconfig 2>/dev/null
        """
    )
