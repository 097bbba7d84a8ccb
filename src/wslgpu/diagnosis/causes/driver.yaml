# No GPU is found. The fields are described in findings.py, and the notation of signs in logs/phrases.py.
no-gpu-access:
  title: No GPU can be reached
  fix: >-
    In Windows, install NVIDIA's current driver, then run `wsl --update` and `wsl --shutdown`.
    Install no driver inside the distro. To go without a GPU, set `gpu: none`.
  step: >-
    Run `wslgpu doctor`. A log cannot tell a missing driver from WSL 1, a Linux driver inside WSL,
    a container started without `--gpus all`, or a GPU hidden by CUDA_VISIBLE_DEVICES.
  signs:
    - Found no NVIDIA driver on your system
    - GPU access blocked by the operating system
    - <CUDA_ERROR_NO_DEVICE|cudaErrorNoDevice|no CUDA-capable device is detected>
    - NVIDIA-SMI has failed because it could* communicate with the NVIDIA driver
    - NVIDIA-SMI could* find libnvidia-ml.so
    - kernel driver does not appear to be running on this host && !Created device
    - <libcuda.so.1|libnvidia-ml.so.1>* cannot open shared object file
    - WSL environment detected but no adapters were found
    - could not select device driver ... gpu
    - The NVIDIA Driver was not detected
    - <NVML_ERROR_DRIVER_NOT_LOADED|NVMLError_DriverNotLoaded|NVMLError_LibraryNotFound>
    - "<NVML|nvml error>: <Driver Not Loaded|Unknown Error|N/A>"
    - NVML Shared Library Not Found
    - <CUDA_ERROR_OPERATING_SYSTEM|OS call failed or operation not supported on this OS>
    - /dev/dxg* <No such file|not found|does not exist>
    - nvidia-smi ... No devices were found
    - "failed call to cuInit: UNKNOWN ERROR (<100|303|-1>)"
    - <Couldn't open CUDA library|Could not load dynamic library|Cannot load|failed to load|Unable to load> *<libcuda.so.1|libnvidia-ml.so>
    - <NVIDIA driver is not loaded|No CUDA driver|No NVIDIA driver|CUDA driver not found|no CUDA devices found|No CUDA-capable devices>
    - was unable to find libcuda.so DSO loaded into this program
    - dxgk* ... <Ioctl failed|failed to> && <CUDA|nvidia-smi>
    - <cuInit() returned|cuInit returned|cudaGetDeviceCount returned|init failure:|cudaSetDevice err:|cuInit err:|CUDA error code|CUDA error|cuda runtime error (|cudaSuccess (> <100|38>$
  hints:
    - Could not find cuda drivers on your machine && !Created device && !device_type='GPU'
    - "<No GPU/TPU found|No visible GPU devices|CUDA initialization: CUDA driver initialization failed>"
    - Torch is not able to use GPU
    - User provided device_type of *cuda* but CUDA is not available
    - "Num GPUs Available: 0"
    - <failed call to cuInit|Error at driver init|Call to cuInit results in|cuInit failed|cuInit(0) failed>
    - "<Failed to initialize NVML|Can't initialize NVML|nvidia-container-cli: initialization error>"
    - <no supported devices found for platform CUDA|No supported gpu backend found|no GPUs found|No GPU detected>
    - "<CUDA is not available|CUDA unavailable|CUDA driver error: initialization error>"
    - "<torch.cuda.is_available()|CUDA available><|:| returns| => False && !<CUDA used to build PyTorch: Could not|+cpu>"
gpu-disabled:
  title: Windows has no NVIDIA GPU switched on
  fix: >-
    Enable the card in Device Manager, and leave any eco or integrated-only mode in the laptop's
    own control program. Then run `wsl --shutdown`.
  explains: [no-gpu-access]
  signs:
    - <GPU has fallen off the bus|GPU is lost>
    - Unable to determine the device handle for GPU
gpu-hidden:
  title: CUDA_VISIBLE_DEVICES hides the GPU
  fix: Run `unset CUDA_VISIBLE_DEVICES`, and remove the line that sets it.
  step: >-
    Look for CUDA_VISIBLE_DEVICES, or a GPU's number, in the script and in its launcher. If there
    is none, run `wslgpu doctor`: the GPU itself may be out of reach.
  explains: [no-gpu-access]
  signs:
    - No CUDA GPUs are available
    - <invalid device ordinal|CUDA_ERROR_INVALID_DEVICE:>
    - CUDA_VISIBLE_DEVICES is set to <-1|an empty string>
    - Attempting to deserialize object on CUDA device ... but torch.cuda.device_count() is
    - num_gpus INTERNAL ASSERT FAILED
    - "CUDA_VISIBLE_DEVICES<|'] =|\"] =|=|:> <-1|\"\"|''|\"-1\"|'-1'> && <NO_DEVICE|no CUDA-capable device|No visible GPU|is_available(): False>"
    - <Invalid device id|Invalid CUDA 'device=|Invalid CUDA '--device> && !+cpu
    - "<visible_device_list' listed an invalid|You requested gpu: ... But your machine only has>"
    - <Hiding all GPUs|CUDA_VISIBLE_DEVICES is empty|Invalid CUDA_VISIBLE_DEVICES>
libcuda-stub:
  title: A toolkit's stub stands in for the driver's library
  fix: >-
    Take the stubs folder out of LD_LIBRARY_PATH and /etc/ld.so.conf.d, remove any link to or copy
    of the stub, and run `sudo ldconfig`.
  explains: [no-gpu-access, driver-too-old, nccl-failure, driver-stuck-after-suspend]
  signs:
    - CUDA driver is a stub library
    - <CUDA_ERROR_STUB_LIBRARY|cudaErrorStubLibrary>
    - "cuInit: UNKNOWN ERROR (34)"
    - <CUDA error|CUDA failure|CUDA error code|cuInit returned|cuInit failed><|:|=> 34$
    - "You should always run with libnvidia-ml.so that is installed with your NVIDIA Display Driver"
    - <libcuda.so.1 =*|calling init:|from> */stubs/libcuda.so
    - <stub version of|you are using a stub|linked against the stub> ... <libcuda|nvml|driver>
    - "<cuInit|cudaGetDeviceCount|driver init|cuDriverGetVersion> ... <[34]|(34)|error 34|returned 34|: 34>"
linux-driver-in-wsl:
  title: A Linux driver's library hides the one from Windows
  fix: Remove the Linux driver from the distro and run `sudo ldconfig`. WSL uses only the Windows driver.
  explains: [no-gpu-access, driver-library-mismatch]
  signs:
    - <CUDA_ERROR_NO_DEVICE|no CUDA-capable device> && x86_64-linux-gnu/libcuda.so && <WSL|/mnt/c/>
    - NVIDIA-SMI has failed because && <libnvidia-compute-|nvidia-utils-|nvidia-driver-> && WSL
    - "Module nvidia not found in directory /lib/modules/*microsoft"
    - <libnvidia-ml.so.1|libcuda.so.1>* file exists && nvidia-container-cli
    - <CUDA_ERROR_NO_DEVICE|no CUDA-capable device|No CUDA GPUs|couldn't communicate> && <libnvidia-compute-|nvidia-dkms-> && <WSL|microsoft-standard>
    - /usr/lib/wsl/drivers/*libcuda.so && x86_64-linux-gnu/libcuda.so
    - <Bad return status for module build on kernel|kernel headers for kernel|Module build for kernel> *microsoft && nvidia
libcuda-not-found:
  title: The loader cannot find the driver's library by the name that is asked for
  fix: Run `wslgpu doctor --fix`, which links libcuda.so. Do not edit Windows' System32.
  explains: [cudnn-missing, no-gpu-access, compiler-missing]
  signs:
    - "libcuda.so<:|':> cannot open shared object file"
    - <cannot find|unable to find library> -lcuda$
    - libcuda.so cannot <|be> found
    - CUDA driver library cannot be found
    - libcuda.so not found
    - <libcuda.so.1|libcuda.so>* cannot open shared object file && /usr/lib/wsl/lib
    - <Could not load|Couldn't open|Cannot load|cannot find|Could not find|Unable to find|failed to open> <|dynamic|CUDA> <|library> *libcuda.so<'|"|,| in>
    - libcuda.so ... create a symlink of libcuda.so
    - Could NOT find CUDA* ... <CUDA_cuda_driver_LIBRARY|CUDA_CUDA_LIBRARY>
  hints:
    - "'-lcuda', ... returned non-zero exit status"
driver-too-old:
  title: The driver is too old for this build
  fix: Update NVIDIA's driver; for WSL, in Windows.
  step: Update NVIDIA's driver (for WSL, in Windows), or install a build for an older CUDA.
  explains: [no-gpu-access, nccl-failure, gpu-hidden]
  signs:
    - driver on your system is too old (found version {driver})
    - The NVIDIA driver on your system is too old
    - CUDA driver version is insufficient for CUDA runtime version
    - <cudaErrorInsufficientDriver|CUDA_ERROR_INSUFFICIENT_DRIVER>
    - <CUDA_ERROR_UNSUPPORTED_PTX_VERSION|cudaErrorUnsupportedPtxVersion>
    - provided PTX was compiled with an unsupported toolchain
    - "unsatisfied condition: cuda>="
    - <cudaErrorCallRequiresNewerDriver|API call is not supported in the installed CUDA driver>
    - "undefined symbol: <cuGetProcAddress|cuTensorMapEncode|cuLaunchKernelEx|cuModuleGetFunctionCount>"
    - Driver does not support the required <CUDA|nvenc API> version
    - This container was built for NVIDIA Driver Release ... or later
    - <cuLinkAddData|cuModuleLoad|ptxas application ptx input> ... Unsupported .version
    - <CUDA|NVIDIA> driver <|version> <is too old|too old|is older than|does not support CUDA>
    - <CUDA error|cuda runtime error|CUDA failure|cudaGetDeviceCount returned|Error> <35:|(35)|35 -|222:> && <cuda|CUDA>
    - <Please update|please upgrade> your <NVIDIA|GPU|CUDA|graphics> driver
    - <minimum required Nvidia driver|Insufficient driver version|driver version is insufficient>
    - <cuInit() returned|cuInit returned|cudaGetDeviceCount returned|init failure:|cudaSetDevice err:|cuInit err:|CUDA error code|CUDA error|cuda runtime error (|cudaSuccess (> 35$
    - has constraint __cuda ... conflicting with __cuda
  hints:
    - "Triton Error [CUDA]: device kernel image is invalid"
driver-library-mismatch:
  title: The driver's library does not match the running driver
  fix: Restart the machine; on WSL, run `wsl --shutdown` in Windows.
  explains: [no-gpu-access, nccl-failure, gpu-hidden]
  signs:
    - Driver/library version mismatch
    - <CUDA_ERROR_SYSTEM_DRIVER_MISMATCH|cudaErrorSystemDriverMismatch|NVMLError_LibRmVersionMismatch>
    - system has unsupported display driver / cuda driver combination
    - forward compatibility was attempted on non supported HW
    - <CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE|cudaErrorCompatNotSupportedOnDevice>
    - kernel version * does not match DSO version
    - "NVRM: API mismatch"
    - RM has detected an NVML/RM version mismatch
    - <Error 803|Error 804|CUDA error 803|CUDA error 804|UNKNOWN ERROR (803)|UNKNOWN ERROR (804)>
    - <cuInit() returned|cuInit returned|cudaGetDeviceCount returned|init failure:|cudaSetDevice err:|cuInit err:|CUDA error code|CUDA error|cuda runtime error (|cudaSuccess (> <803|804>$
driver-stuck-after-suspend:
  title: The driver is in a bad state, as after sleep or an update
  fix: >-
    On WSL, run `wsl --shutdown` in Windows. On Linux, run
    `sudo modprobe -r nvidia_uvm && sudo modprobe nvidia_uvm`. If that fails, restart the machine.
  explains: [no-gpu-access, gpu-hidden]
  signs:
    - cuInit<:| results in|(0) failed:| failed:> CUDA_ERROR_UNKNOWN
    - CUDA unknown error - this may be due to an incorrectly set up environment
    - "<cuInit|cudaGetDeviceCount|driver library init> ... <returned 999|error 999|(999)|: 999|cudaErrorUnknown>"
    - "cuda runtime error (<30|999>) : unknown error"
    - "failed to initialize CUDA: unknown error"
    - "<nvidia-container-cli: initialization error: cuda error: unknown error|cuInit: UNKNOWN ERROR (999)>"
    - <cuInit() returned|cuInit returned|cudaGetDeviceCount returned|init failure:|cudaSetDevice err:|cuInit err:|CUDA error code|CUDA error|cuda runtime error (|cudaSuccess (> <999|30>$
  hints:
    - "<CUDA_ERROR_UNKNOWN|cudaErrorUnknown|CUDA error: unknown error|CUDA failure 999>"
container-toolkit-too-old:
  title: The container runtime is too old for the driver
  fix: Update to NVIDIA Container Toolkit 1.14.4 or Docker Desktop 4.31, or later.
  explains: [no-gpu-access]
  signs:
    - "Error 500: named symbol not found"
    - <cuInit|cudaGetDeviceCount|initialize CUDA|driver init> ... <CUDA_ERROR_NOT_FOUND|named symbol not found>
    - "<cuInit err|cuda driver library init failure|CUDA failure>: 500"
    - <cuInit|cudaGetDeviceCount|driver init> ... <(500)|[500]|error 500|returned 500>
  hints:
    - <CUDA_ERROR_NOT_FOUND|cudaErrorSymbolNotFound|named symbol not found>
wsl-multi-gpu-init:
  title: The driver runs out of memory while it starts the GPUs
  fix: Switch some GPUs off in Windows' Device Manager, or try another Windows driver.
  step: Expose three GPUs or fewer, as with CUDA_VISIBLE_DEVICES=0,1,2, or try another Windows driver.
  explains: [gpu-memory, no-gpu-access]
  signs:
    - "cudaGetDeviceCount() ... Error 2: out of memory"
    - cuInit<:| results in|(0) failed:| failed:> CUDA_ERROR_OUT_OF_MEMORY
    - cudaGetDeviceCount<|()> <returned 2 -*|failed. Status:|failed:> out of memory
    - "failed to initialize CUDA: out of memory"
    - <cudaGetDeviceCount|getDeviceCount|driver init> ... <cudaErrorMemoryAllocation|CUDA_ERROR_OUT_OF_MEMORY>
    - <_cuda_init()|CUDA driver initialization failed> ... out of memory && <WSL|/mnt/c/>
nvidia-smi-not-on-path:
  title: nvidia-smi is not on PATH
  fix: On WSL, call /usr/lib/wsl/lib/nvidia-smi. Do not install nvidia-utils, which brings a Linux driver.
  signs:
    - "command not found: nvidia-smi"
    - "nvidia-smi<|'|\">: <command not found|not found|No such file|executable file not found>"
    - Command *nvidia-smi* not found
    - "<No such file or directory|Unknown command>: *nvidia-smi"
    - nvidia-smi* <is not recognized as|was not found|not found|could not be found|is not in PATH>
    - <no|Cannot find|Could not find|Couldn't find|Unable to find> *nvidia-smi
wsl-nvidia-smi-crash:
  title: nvidia-smi crashes, though CUDA may work
  fix: Run `wslgpu verify` to see whether the GPU computes. Another Windows driver cures the crash.
  signs:
    - <segmentation fault|bus error> <|(core dumped)> *nvidia-smi
    - NVIDIA-SMI ... <Driver|KMD> Version && <---+|===+|===> Segmentation fault
    - nvidia-smi Segmentation fault
    - nvidia-smi* <segfault at|died with *Signals.SIGSEGV|terminated by signal SIGSEGV>
    - "nvidia-smi ... <exit code 139|exit status 139|exited with 139|signal: segmentation fault>"
  hints:
    - Segmentation fault && NVIDIA-SMI ... Driver Version && !python
