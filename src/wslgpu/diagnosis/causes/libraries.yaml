# A CUDA library or tool is missing, or the wrong copy is taken.
library-path-pollution:
  title: A search path leads to libraries from somewhere else
  fix: Take the entry out of the line that sets it, and open a new shell.
  step: Run `wslgpu doctor`, which names the line that sets LD_LIBRARY_PATH. Meanwhile, `unset LD_LIBRARY_PATH`.
  explains: [cudnn-mismatch, cudnn-missing, cuda-libs-missing, cuda-wheel-conflict]
  signs:
    - "undefined symbol: __nvJitLink"
    - <symbol|undefined symbol:> * version <libcublasLt|libcublas|libnvJitLink|libcudart|libcusparse>.so
    - "libcublas.so* undefined symbol: <cublasLt|free_gemm_select>"
    - <undefined symbol:|symbol> * version libcudnn_*.so
    - "libcudnn_*.so* undefined symbol"
    - LD_LIBRARY_PATH contains incompatible version of cudnn
    - one possibility is that there is a conflicting cuDNN in LD_LIBRARY_PATH
    - lib<tinfo|ncursesw>.so* no version information available && <conda|mamba|miniforge|/envs/>
    - "libp11-kit.so* undefined symbol: ffi_type_pointer"
    - OpenSSL version mismatch. Built against
    - "undefined symbol: EVP_KDF_ctrl"
    - may need newer version of nvJitLink library
    - lib<cublas|cublasLt|cusparse|cusolver|cufft|cudart|nvJitLink|cupti>.so* <undefined symbol|version *lib*.so* not found>
    - "undefined symbol: * version lib<cudart|cupti|cufft|cusolver|nvrtc>"
    - lib<curl|ssl|crypto|k5crypto|krb5|ldap|ffi|readline>*.so* <no version information available|undefined symbol|version *OPENSSL> && <conda|mamba|miniforge> && </usr/|/lib64/|/lib/x86_64>
user-site-leak:
  title: Packages in ~/.local are taken for the env's own
  fix: Turn the user site off for the env, with `export PYTHONNOUSERSITE=1` or `wslgpu doctor --fix`.
  hints:
    - <ImportError|AttributeError>* ... /.local/lib/python3*/site-packages && /envs/*/lib/python3
env-override:
  title: A variable reaches into the env
  fix: Remove the line that sets it, and open a new shell.
  step: Unset PYTHONHOME, PYTHONPATH, LD_PRELOAD or XLA_FLAGS. `wslgpu doctor` names the line that sets it.
  signs:
    - Unknown flag<|s> in <|TF_>XLA_FLAGS
    - Could not open file * to read flags for environment variable *XLA_FLAGS
    - No module named *encodings'
    - "Fatal Python error: <init_fs_encoding|Py_Initialize|initfsencoding>"
    - SRE module mismatch
  hints:
    - from LD_PRELOAD cannot be preloaded
cudnn-mismatch:
  title: The cuDNN is not the one that the framework was built for
  fix: Remove the pin on cuDNN, or change it to the version named.
  step: Keep one cuDNN in the env, the one that the framework asks for. `wslgpu doctor` shows which file is loaded.
  explains: [cudnn-missing, gpu-memory]
  signs:
    - "Loaded runtime CuDNN library: {found} ... but source was compiled with<:|> {needed}"
    - "PyTorch was compiled against ({needed...}) but found runtime version ({found...})"
    - cuDNN version <incompatibility|mismatch>
    - <CUDNN_STATUS_SUBLIBRARY_VERSION_MISMATCH|CUDNN_STATUS_VERSION_MISMATCH>
    - Outdated cuDNN installation found
    - Found cuDNN version {found}, but JAX was built against version {needed}
    - <Loaded runtime CuDNN library|incompatible version of cudnn|cuDNN version mismatch|Possibly incompatible cuDNN>
    - <compiled|built> <with|against> cuDNN ... but <the runtime|linked against|found|running with|runtime version>
cudnn-missing:
  title: cuDNN, or a part of it, cannot be loaded
  fix: Install the nvidia-cudnn wheel that the framework needs. `wslgpu doctor --fix` does, and links it.
  signs:
    - "libcudnn*.so.{major}<|'|\">: cannot open shared object file"
    - <Could not load dynamic library|Could not load library|Could not locate|Couldn't open CUDA library|Unable to load any of> *cudnn
    - libcudnn*.so* <cannot open shared object file|not found>
    - Cannot load symbol cudnn
    - <CUDNN_STATUS_SUBLIBRARY_LOADING_FAILED|Unable to load cuDNN|cuDNN is not available|Cannot find cuDNN>
    - "cudnn.h: No such file"
    - <libcudnn|cudnn_><|ops|cnn|graph|adv>* is in your library path
    - <Failed to load|Unable to find|Could not find|Could NOT load|failed to open|Unable to load> <|library> *<libcudnn|cuDNN>
    - <cuDNN|libcudnn> <not found|is not installed|is not enabled|not available>
  hints:
    - DNN library <is not found|initialization failed>
    - CUDNN_STATUS_NOT_INITIALIZED
cuda-libs-missing:
  title: CUDA libraries that the framework needs cannot be loaded
  fix: >-
    Install the framework's CUDA extra, such as `tensorflow[and-cuda]`. If they are there already,
    `wslgpu doctor --fix` links them. Never rename one version of a library to another.
  explains: [cudnn-missing]
  signs:
    - >-
      lib<cudart|cublas|cufft|curand|cusolver|cusparse|nvrtc|nvJitLink|nccl|nvToolsExt|cufile|nvshmem|nvvm|npp>*.so*
      <cannot open shared object file|is not found|not found in the system path> && !Created device
    - Could not load dynamic library *<cudart|cublas|cufft|curand|cusolver|cusparse> && !Created device
    - "ImportError: lib<cupti|cudart|cublas|cusparse|nccl>*.so* cannot open"
    - "failed to open libnvrtc-builtins.so"
    - Cannot dlopen some GPU libraries && !libcudnn && !cudnn64 && !libnvinfer
    - <libcudart.so|CUDA runtime library> not found
    - Unable to load <cuSPARSE|cuBLAS|cuFFT|cuSOLVER|cuPTI|CUDA>.
    - <failed to load builtins|libNVVM cannot be found|failed to open nvvm|failed to open nvrtc>
    - <Could not load library|Couldn't open CUDA library|Failed to load library|Could not find|Unable to find|failed to load> *lib<cudart|cublas|cufft|curand|cusolver|cusparse|nvrtc> && !Created device
    - Library <cublas|cudart>* is not found or cannot be loaded
    - The <cuSPARSE|cuBLAS|cuFFT|cuSOLVER> library was not found
    - cannot find -l<cudart|cublas|curand|cusparse|nvrtc>
  hints:
    - Cannot dlopen some GPU libraries && !Created device && !Created TensorFlow device
    - CUDA_HOME environment variable is not set
    - "<cuda_runtime|cuda_runtime_api|cublas_v2|cusparse|cuda>.h: No such file"
    - <Failed to create CUDAExecutionProvider|Failed to auto-detect CUDA root directory>
libdevice-missing:
  title: XLA does not find the env's libdevice
  fix: >-
    Install nvidia-cuda-nvcc-cu12 (or -cu11) in the env, and run `wslgpu doctor --fix` to point
    XLA at it.
  signs:
    - libdevice not found at
    - Can't find libdevice directory
    - libdevice is required by this HLO module but was not found
    - <Missing libdevice file|libdevice.10.bc not found|Could not find libdevice|libdevice* No such file>
    - <Cannot find|Can't find|Couldn't find|Unable to find|failed to open|Missing> *libdevice
    - libdevice* <not found|does not exist|cannot be found>
  hints:
    - JIT compilation failed
ptxas-missing:
  title: XLA cannot find ptxas
  fix: >-
    Install nvidia-cuda-nvcc-cu12 (or -cu11) in the env, and run `wslgpu doctor --fix` to put it
    first on PATH.
  signs:
    - <Couldn't invoke|Failed to launch|Cannot find|Could not find> <ptxas|nvlink> && !Relying on driver to perform ptx compilation
    - Couldn't find a suitable version of <ptxas|nvlink>
    - No PTX compilation provider is available
    - "ptxas<|'>: <command not found|not found|No such file>"
    - "No such file or directory: *ptxas"
    - ptxas <|binary|executable> <not found|is not found|was not found|could not be found> && !Relying on driver to perform ptx compilation
  hints:
    - <Couldn't invoke|Failed to launch> ptxas
    - Couldn't get ptxas<|/nvlink> version
    - <Can't find ptxas binary|ptxas not found|Relying on driver to perform ptx compilation>
ptxas-too-old:
  title: The ptxas that is found is too old
  fix: Put a newer ptxas first on PATH, such as that of the wheel nvidia-cuda-nvcc-cu12.
  explains: [ptxas-missing, gpu-too-new]
  signs:
    - You are using ptxas * <but|which is older than> && !may not need to update
    - ptxas <too old|does not support CC|12.3.103 has a bug>
    - "ptxas fatal : Value *sm_* is not defined for option *gpu-name"
    - "Triton only support CUDA 10.0 or higher"
    - Unsupported .version * current version is && !<cuLinkAddData|cuModuleLoad|ptxas application ptx input>
    - <ptxas|nvlink> ... <is too old|upgrade ptxas|does not support sm_>
    - nvlink fatal ... newer than toolkit
  hints:
    - You are using ptxas * which is older than
    - Invoking ptxas with version * which corresponds to a CUDA version
cuda-wheel-conflict:
  title: Wheels for two versions of CUDA overwrite each other
  fix: Keep one framework in each env, or choose versions that were built for the same CUDA.
  signs:
    - requires nvidia-* ... but you have nvidia-
    - depends on nvidia-*-cu1* && <ResolutionImpossible|conflict is caused by|unsatisfiable|are incompatible>
    - "undefined symbol: nccl"
    - Outdated <cuBLAS|cuSPARSE|cuSOLVER|cuFFT|cuPTI|CUDA> installation found
    - Found <CUDA|cuBLAS|cuSOLVER|cuFFT|cuSPARSE|cuPTI> version * but JAX was built against
    - multiple CuPy packages are installed
    - <undefined symbol:|version> *NCCL_* not <found|defined>
    - nvidia-*-cu1* ... <incompatible with|conflicts with> ... nvidia-
    - requires <cudatoolkit|cuda-version|pytorch-cuda> ... which conflicts with
    - has requirement nvidia-* ... but <you have|you'll have> nvidia-
