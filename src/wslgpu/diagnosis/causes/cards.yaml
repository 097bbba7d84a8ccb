# The GPU is listed, but computing on it fails.
gpu-too-new:
  title: The build has no code for so new a GPU
  fix: Use a newer build of the framework.
  step: >-
    Install a newer build of the framework. With a GTX 10 or older card it is the other way round:
    `wslgpu doctor` compares the two.
  explains: [gpu-memory]
  # Whichever of the two causes has the sign, the numbers in the log decide between them.
  signs:
    - CUDA capability {card} is not compatible ... supports CUDA capabilities {built...}
    - of cuda capability {card} ... cuda capability supported by this version of PyTorch is {built...}
    - of compute capability (CC) {card} ... was built for ... {built...}
    - CUDA capability {card} is not compatible with the current PyTorch
    - not built with CUDA kernel binaries compatible with compute capability {card} && <INVALID_PTX|INVALID_HANDLE|failed>
    - <no kernel image is available for execution|CUDA_ERROR_NO_BINARY_FOR_GPU|cudaErrorNoKernelImageForDevice>
    - "nvrtc: error: invalid value for --gpu-architecture"
    - Unknown CUDA arch ({card}) or GPU not supported
    - requires CUDA_VERSION >= * for optimal performance
    - >-
      <Blas GEMM launch failed|Blas SGEMM launch failed|Blas xGEMM launch failed|CUBLAS_STATUS_EXECUTION_FAILED>
      && <libcublas.so.10|libcudart.so.10|libcublas.so.9|tensorflow_core>
      && <RTX 30|RTX 40|RTX A|A100|compute capability: 8|major: 8>
    - "'{card}' is not a recognized processor for this target"
    - <Unsupported|Unknown> <CUDA architecture|SM version|compute capability><|:> {card}
    - which is not yet supported in this version of the container
    - PTX version * does not support target '{card}
  hints:
    - not built with CUDA kernel binaries compatible with compute capability {card}
    - Unsupported gpu architecture *compute_{card}'
    - Unsupported gpu architecture
    - "<named symbol not found|CUDA_ERROR_INVALID_HANDLE> && <RTX 50|capability: 12|sm_120>"
    - <CUDA_ERROR_INVALID_PTX|a PTX JIT compilation failed>
    - invalid device function && <RTX|A100|H100>
gpu-too-old:
  title: The build has no code for so old a GPU
  fix: Use an older build of the framework.
  explains: [gpu-too-new]
  signs:
    - no longer supports this GPU because it is too old
    - The minimum <required Cuda capability|cuda capability supported by this library|cuda capability that we support> is
    - is too old to be supported by the triton GPU compiler
    - <CUDNN_STATUS_ARCH_MISMATCH|CUBLAS_STATUS_ARCH_MISMATCH|CUDNN_STATUS_NOT_SUPPORTED_ARCH_MISMATCH>
    - cuDNN version * is not compatible with devices with SM
    - only <supports|supported on> <Ampere GPUs or newer|GPUs with compute capability of at least>
    - requires .target sm_* or higher
    - GPU, which is not supported by this container
    - <does not have CUDA compute capability|requires compute capability|requires a GPU with compute capability|needs compute capability> * or <greater|higher|newer|above>
    - Ignoring <|visible> gpu device ... with Cuda compute capability
    - Support for offline compilation for architectures prior to ... Unsupported gpu architecture
    - <GPU|device|card> is too old && !might also be that your GPU is too old
  hints:
    - invalid device function && !<RTX|A100|H100>
nccl-failure:
  title: The GPUs cannot work together
  fix: Use one GPU at a time with CUDA_VISIBLE_DEVICES, or the gloo backend.
  step: >-
    Run `wslgpu verify`, which searches for NCCL settings that work. On WSL, NCCL must be 2.10 or
    later. Until then use one GPU, or the gloo backend.
  signs:
    - <NCCL error in|NCCL Error 1|NCCL Error 2|NCCL Error 3|NCCL Error 5>
    - <ncclSystemError|ncclUnhandledCudaError|ncclInternalError|ncclRemoteError|ncclInvalidUsage>
    - "NCCL<:|_ERROR_> <unhandled|internal error|system_error|invalid usage>"
    - NCCL operation ... failed
    - NCCL WARN <Cuda failure|Could not find real path|Bootstrap|Call to|socket>
    - <Watchdog caught collective operation timeout|NCCL communicator was aborted>
    - illegal memory access && <ProcessGroupNCCL|NCCL watchdog|DistributedDataParallel|torch.distributed>
    - Distributed package doesn't have NCCL built in
    - <NCCL failure|NCCL error:|NcclError|Test NCCL failure|NCCL timeout|ncclTimeout|NCCL_STATUS_>
  hints:
    - <DistBackendError|NCCL WARN>
