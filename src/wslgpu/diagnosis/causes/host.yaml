# What keeps a host from using its GPU.
unsupported-host:
  title: This system is not supported
  fix: Use x86-64 Ubuntu 22.04 or later, or Debian 11 or later.
no-gpu-access:
  title: No GPU can be reached
  fix: >-
    In Windows, install NVIDIA's current driver, then run `wsl --update` and `wsl --shutdown`.
    Install no driver inside the distro. To go without a GPU, set `gpu: none`.
libcuda-stub:
  title: A toolkit's stub stands in for the driver's library
  fix: >-
    Take the stubs folder out of LD_LIBRARY_PATH and /etc/ld.so.conf.d, remove any link to or copy
    of the stub, and run `sudo ldconfig`.
linux-driver-in-wsl:
  title: A Linux driver's library hides the one from Windows
  fix: Remove the Linux driver from the distro and run `sudo ldconfig`. WSL uses only the Windows driver.
driver-library-mismatch:
  title: The driver's library does not match the running driver
  fix: Restart the machine; on WSL, run `wsl --shutdown` in Windows.
driver-stuck-after-suspend:
  title: The driver is in a bad state, as after sleep or an update
  fix: >-
    On WSL, run `wsl --shutdown` in Windows. On Linux, run
    `sudo modprobe -r nvidia_uvm && sudo modprobe nvidia_uvm`. If that fails, restart the machine.
container-toolkit-too-old:
  title: The container runtime is too old for the driver
  fix: Update to NVIDIA Container Toolkit 1.14.4 or Docker Desktop 4.31, or later.
wsl-multi-gpu-init:
  title: The driver runs out of memory while it starts the GPUs
  fix: Switch some GPUs off in Windows' Device Manager, or try another Windows driver.
driver-too-old:
  title: The driver is too old for this build
  fix: Update NVIDIA's driver; for WSL, in Windows.
gpu-too-new:
  title: The build has no code for so new a GPU
  fix: Use a newer build of the framework.
gpu-too-old:
  title: The build has no code for so old a GPU
  fix: Use an older build of the framework.
gpu-memory:
  title: A GPU is nearly full
  fix: Wait for the job that uses it, or choose a free GPU with CUDA_VISIBLE_DEVICES.
disk-full:
  title: There is not enough disk space
  fix: Free some space and run again. The folder ~/.cache/wslgpu is safe to delete.
nccl-failure:
  title: The GPUs cannot work together
  fix: Use one GPU at a time with CUDA_VISIBLE_DEVICES, or the gloo backend.
env-drift:
  title: The env differs from its lock
  fix: Run `wslgpu apply` to restore the locked packages.
