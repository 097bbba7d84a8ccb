"""Whether a host can work at all: its system, and the way from a program to its GPUs."""

from __future__ import annotations

from collections.abc import Iterator

from wslgpu.diagnosis.findings import Finding, finding
from wslgpu.onhost import layout
from wslgpu.onhost.probe import Snapshot
from wslgpu.onhost.probe.cuda import Gpu
from wslgpu.onhost.probe.driver import Library
from wslgpu.units import numbers, size

OLDEST = {"ubuntu": "22.04", "debian": "11"}
WORKING_MEMORY = 1 << 30  # the checks and CUDA's own context fit in this
CAUSE_OF_CODE = {
    2: "wsl-multi-gpu-init",
    500: "container-toolkit-too-old",
    803: "driver-library-mismatch",
    804: "driver-library-mismatch",
    999: "driver-stuck-after-suspend",
}
GO_WITHOUT = "To go without a GPU, set `gpu: none`."


def examine(snapshot: Snapshot, gpu_mode: str) -> list[Finding]:
    system = snapshot.system
    found = unsupported(system.distro, system.release, system.title, system.machine)
    if found or gpu_mode == "none":
        return found
    required = gpu_mode == "required" or system.on_wsl or system.has_nvidia_card
    found = list(_wrong_libraries(snapshot, required))
    explained = any(each.severity == "error" for each in found)
    if required and not explained and not snapshot.driver.answer.gpus:
        found.insert(0, _why_no_gpu(snapshot))
    return found


def gpus_to_use(snapshot: Snapshot, gpu_mode: str) -> list[Gpu]:
    return [] if gpu_mode == "none" else snapshot.driver.answer.gpus


def unsupported(distro: str, release: str, title: str, machine: str) -> list[Finding]:
    too_old = release and numbers(release) < numbers(OLDEST.get(distro, ""))
    if distro not in OLDEST or too_old or machine != "x86_64":
        return [finding("unsupported-host", f"{title} on {machine}")]
    return []


def is_full(gpu: Gpu) -> bool:
    return gpu.free_memory is not None and gpu.free_memory < WORKING_MEMORY


def full_gpus(gpus: list[Gpu]) -> list[Finding]:
    free = ",".join(str(gpu.index) for gpu in gpus if not is_full(gpu))
    fix = (
        f"Use the others: CUDA_DEVICE_ORDER=PCI_BUS_ID CUDA_VISIBLE_DEVICES={free}"
        if free
        else None
    )
    return [
        finding(
            "gpu-memory",
            f"GPU {gpu.index} ({gpu.name}) has {size(gpu.free_memory or 0)} free of "
            f"{size(gpu.memory)}, and was not tested",
            "warning",
            fix,
        )
        for gpu in filter(is_full, gpus)
    ]


def _wrong_libraries(snapshot: Snapshot, required: bool) -> Iterator[Finding]:
    """Only the library that was asked can stop a run. Managed envs are linked past the others."""
    driver, on_wsl = snapshot.driver, snapshot.system.kind == "wsl2"
    suspects = [(library, "") for library in driver.system.values()]
    suspects += [(library, ", through LD_LIBRARY_PATH") for library in driver.overrides.values()]
    seen = set()
    for library, route in suspects:
        if library.target in seen:
            continue
        seen.add(library.target)
        severity = "error" if required and library == driver.library else "warning"
        if library.kind == "stub":
            yield finding("libcuda-stub", f"the loader takes {_name(library)}{route}", severity)
        elif library.kind == "linux" and on_wsl:
            packages = " ".join(snapshot.system.driver_packages)
            fix = f"Run `sudo apt-get purge {packages}`, after reading what else it would remove."
            evidence = f"the loader takes {_name(library)}{route}, not the one in {layout.WSL_LIB}"
            yield finding("linux-driver-in-wsl", evidence, severity, fix if packages else None)


def _name(library: Library) -> str:
    return library.path if library.path == library.target else f"{library.path} -> {library.target}"


def _why_no_gpu(snapshot: Snapshot) -> Finding:
    system, library, answer = snapshot.system, snapshot.driver.library, snapshot.driver.answer
    if system.kind == "wsl1":
        fix = f"In Windows, run `wsl --set-version DISTRO 2`. {GO_WITHOUT}"
        return finding("no-gpu-access", f"this is WSL 1 (kernel {system.kernel})", fix=fix)
    if system.kind == "wsl2" and not system.has_dxg:
        fix = (
            "Remove `gpuSupport=false` and `safeMode=true` from .wslconfig and "
            "`[gpu] enabled=false` from /etc/wsl.conf, then run `wsl --update` and "
            f"`wsl --shutdown` in Windows. {GO_WITHOUT}"
        )
        return finding("no-gpu-access", "/dev/dxg does not exist", fix=fix)
    usual_fix = {
        "container": f"Start the container with `--gpus all`. {GO_WITHOUT}",
        "linux": f"Install NVIDIA's driver from the distribution, and restart. {GO_WITHOUT}",
    }.get(system.kind)
    if library is None:
        where = f"in {layout.WSL_LIB}" if system.kind == "wsl2" else "on the loader's path"
        return finding("no-gpu-access", f"there is no libcuda.so.1 {where}", fix=usual_fix)
    if answer.code is None:
        cause = "no-gpu-access" if "could not" in answer.trouble else "driver-stuck-after-suspend"
        return finding(cause, f"{library.path} {answer.trouble}")
    evidence = f"cuInit in {library.path} returned {answer.code}, and no GPU is listed"
    if answer.code in CAUSE_OF_CODE:
        return finding(CAUSE_OF_CODE[answer.code], evidence)
    return finding("no-gpu-access", evidence, fix=usual_fix)
