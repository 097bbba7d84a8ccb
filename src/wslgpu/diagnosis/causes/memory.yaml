# Memory runs out.
gpu-memory:
  title: A GPU is nearly full
  fix: Wait for the job that uses it, or choose a free GPU with CUDA_VISIBLE_DEVICES.
  step: >-
    Use a smaller batch, or a free GPU: `wslgpu doctor` names it. TF_FORCE_GPU_ALLOW_GROWTH=true
    and XLA_PYTHON_CLIENT_PREALLOCATE=false keep TensorFlow and JAX from taking it all.
  explains: [nccl-failure, cudnn-missing]
  signs:
    - "<CUDA out of memory|CUDA error: out of memory|CUDA_ERROR_OUT_OF_MEMORY|cudaErrorMemoryAllocation>"
    - "<cuda runtime error (2) :|cudaMalloc failed:|Cuda failure 2|Cuda failure|[CUDA]:|CUDA failed with error|CUDA failure 2:> *out of memory"
    - OOM when allocating tensor && !by allocator cpu && !by allocator mklcpu
    - Allocator (GPU_* ran out of memory && !this is not a failure
    - "RESOURCE_EXHAUSTED: <Out of memory|Failed to allocate>"
    - <cupy.cuda.memory|torch|torch.cuda>.OutOfMemoryError
    - <CUBLAS|CUDNN|CUSPARSE|CUSOLVER>_STATUS_ALLOC_FAILED
    - Dst tensor is not initialized
    - CUDA-capable device* <is/are|are> busy or unavailable
    - No available memory for the cache blocks
    - <out of memory|failed to allocate> ... <on device|of device memory|on GPU|from device|VRAM>
    - <GPU|CUDA|device> <is out of|ran out of|out of> memory
    - <cudaMalloc|cuMemAlloc> ... <failed|out of memory>
    - <ResourceExhaustedError|RESOURCE_EXHAUSTED> ... failed to allocate memory
    - Free memory on device ... is less than desired GPU memory utilization
    - Out of memory <while trying to allocate|allocating|trying to allocate> && !<this is not a failure|by allocator cpu>
    - "Resource exhausted: <Out of memory|OOM when> && !<by allocator cpu|by allocator mklcpu>"
  hints:
    - Could not create cudnn handle
    - Failed to get convolution algorithm
    - Blas <GEMM|SGEMM|xGEMM|xGEMMBatched> launch failed
    - <CUBLAS_STATUS_NOT_INITIALIZED|CUDNN_STATUS_INTERNAL_ERROR|ResourceExhaustedError>
    - Unable to find a valid cuDNN algorithm
wsl-pinned-memory:
  title: Pinned memory has run out; WSL allows little of it
  fix: Pass `pin_memory=False` to the DataLoader, or use smaller batches.
  explains: [gpu-memory]
  signs:
    - could not allocate pinned host memory
    - failed to alloc * bytes on host
    - "<in pin memory thread|.pin_memory(|cudaHostAlloc|cudaMallocHost|cuMemHostAlloc|pinned_memory> && <CUDA error: out of memory|cudaErrorMemoryAllocation|CUDA_ERROR_OUT_OF_MEMORY|error (2) : out of memory>"
    - failed to allocate * <MB|MiB> of pinned memory
host-memory:
  title: The machine's own memory is short
  fix: >-
    Use fewer workers or smaller batches. WSL gets half of the RAM: raise `memory=` and `swap=`
    under `[wsl2]` in %UserProfile%\.wslconfig, then run `wsl --shutdown`.
  explains: [nccl-failure]
  signs:
    - "<Out of memory: Kill|oom-kill|oom_kill event|OOMKilled|invoked oom-killer|oom_reaper>"
    - "is killed by signal: Killed"
    - "DefaultCPUAllocator: <can't allocate memory|not enough memory>"
    - <[Errno 12]|fork:|mmap:> Cannot allocate memory
    - Unable to allocate * <GiB|MiB|TiB> for an array
    - OOM when allocating tensor ... by allocator <cpu|mklcpu>
    - Killed signal terminated program
    - killed due to the node running low on memory
    - "<Killed process|Memory cgroup out of memory|Out Of Memory: task|exceeded memory limit|not enough memory: you tried to allocate>"
    - <numpy.core._exceptions|numpy._core._exceptions>.*MemoryError
    - "line *: * Killed$"
  hints:
    - Killed$ && !Killed <by|the|it|in|at>$ && !<was|be|been|is|gets|got> killed
    - "<std::bad_alloc|Signal 9 (SIGKILL)|Signals.SIGKILL|exit code 137|exited with code 137|exitcode: -9|crashed with SIGKILL>"
    - MemoryError && !OutOfMemoryError
    - "<Cannot allocate memory|signal: killed|returncode=-9|return code = -9|exit status 137|exit code: 137|exit code -9>"
    - <unable to allocate|failed to allocate|cannot allocate> <CPU|host|backend> <buffer|memory>
shared-memory:
  title: /dev/shm is too small for data loaders and NCCL
  fix: >-
    Start the container with `--shm-size=8g` or `--ipc=host`. Elsewhere run
    `sudo mount -o remount,size=8G /dev/shm`, or use fewer workers.
  explains: [disk-full, nccl-failure, host-memory]
  signs:
    - insufficient shared memory (shm)
    - "is killed by signal: Bus error"
    - workers are out of shared memory
    - unable to <write to file|open shared memory object|resize file> */torch_
    - unable to allocate shared memory
    - Error while <creating|attaching to> shared memory segment
    - <posix_fallocate failed|failed to extend /dev/shm>
    - /dev/shm ... No space left on device
    - No space left on device && <SemLock|/dev/shm/>
    - <shm_open|shared memory segment|/dev/shm> ... <failed|not enough|too small|insufficient|exceeds> && !could not be started
    - <increase|raise|increasing> ... <--shm-size|shared memory limit|shm size> && <Error|failed>
  hints:
    - "<Bus error|exitcode: -7|Signal 7 (SIGBUS)|crashed with SIGBUS>"
    - DataLoader worker (pid(s) ... exited unexpectedly && !Traceback ... bootstrapping phase
