# Compiling a kernel or an extension fails.
compiler-missing:
  title: There is no C compiler, which Triton and torch.compile need
  fix: Run `sudo apt-get install build-essential`.
  signs:
    - Failed to find C compiler
    - <No working C++ compiler found|InvalidCxxCompiler|no acceptable C compiler found>
    - "No such file or directory: '<gcc|g++|cc|c++|x86_64-linux-gnu-gcc>'"
    - "<gcc|g++|c++|: cc><|'>: <command not found|not found|No such file or directory>"
    - "command '*<gcc|g++|cc>' failed: No such file"
    - No CMAKE_<C|CXX>_COMPILER could be found
    - <cannot execute|error trying to exec> *cc1plus
    - linker *cc* not found
    - Command *which* *c++* returned non-zero exit status
    - Failed to verify gcc version
    - <unable to execute|Cannot find|Could not find|Failed to find|failed to execute> *<gcc|g++|C compiler|C++ compiler>
    - <C compiler|C++ compiler|gcc|g++> <not found|is not found|not available|not detected|cannot create executables>
    - "<stdlib.h|stdio.h|limits.h|crti.o>: No such file"
    - "gcc: No such file or directory"
python-headers-missing:
  title: Python's C headers are not installed
  fix: Install the system's python3-dev for that Python, or use a conda env.
  explains: [compiler-missing]
  signs:
    - "<Python.h|pyconfig.h><|'>: No such file"
    - Python.h* file not found
    - <Cannot compile|cannot open source file|Cannot open include file:|Could not find|Cannot find> *Python.h
  hints:
    - "Could NOT find Python* (missing: ... <INCLUDE_DIRS|Development>"
compiler-too-new:
  title: gcc is too new for the CUDA toolkit
  fix: Install an older gcc in the env, as with `conda install -c conda-forge gxx=11`, or a newer toolkit.
  signs:
    - unsupported <GNU|clang> version
    - is greater than the maximum required version by CUDA
    - parameter packs not expanded with && std_function.h
    - identifier "_Float<32|64|128>" is undefined
    - <gcc|GNU> versions later than * are not supported
  hints:
    - "/usr/include/c++/* error: && <nvcc|.cu(|.cu.o|constexpr function>"
nvcc-mismatch:
  title: nvcc is not of the CUDA that PyTorch was built with
  fix: Install the cuda-nvcc of PyTorch's own CUDA in the env, and point CUDA_HOME at the env.
  explains: [gpu-too-new]
  signs:
    - The detected CUDA version (*) mismatches the version that was used to compile
    - Installed CUDA version * does not match the version torch was compiled with
    - Cuda extensions are being compiled with a version of Cuda that does not match
    - CUDA compiler and CUDA toolkit headers are incompatible
    - Found two conflicting CUDA installs
    - is only supported on CUDA * and above ... nvcc
    - <nvcc|CUDA toolkit|detected CUDA> version ... <does not match|mismatches|differs from|is different from> ... <torch|PyTorch>
  hints:
    - "\"__CUDACC_VER__\" redefined"
