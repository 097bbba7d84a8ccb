# An import fails, or the framework is not the one that was meant.
cpu-only-build:
  title: The framework is a CPU-only build
  fix: Ask for its CUDA build, and remove `+cpu`, `cpuonly` and any index of CPU wheels.
  explains: [no-gpu-access, gpu-hidden]
  signs:
    - <Torch not compiled with CUDA|PyTorch is not linked with support for cuda|Cannot initialize CUDA without ATen_cuda>
    - a CUDA-enabled jaxlib is not installed
    - torch._C* has no attribute *_cuda_
    - "Could not run *aten::* with arguments from the *CUDA* backend ... only available for these backends: [CPU"
    - "<torch-|torch==|torch |version: >*+cpu && <is_available(): False|is_available() is False|CUDA available: False|Invalid CUDA>"
    - <TensorFlow was not built with CUDA support|is_built_with_cuda() False|not compiled with GPU support|compiled without GPU support>
    - "libtorch_cuda*.so: cannot open shared object file"
    - "Unknown backend*gpu* requested, but no platforms that are instances of gpu are present"
    - Backend *cuda* is not in the list of known backends
    - <not built with|not compiled with|compiled without|built without> <CUDA|GPU> <support|enabled|$> && !kernel binaries
    - <jaxlib|torch|PyTorch|TensorFlow> <is|was> <a|the|> CPU-only <build|version>
    - module *jaxlib.xla_extension* has no attribute *GpuAllocatorConfig && <No GPU/TPU found|falling back to cpu>
    - "<CUDA used to build PyTorch: None|torch.version.cuda: None|is_built_with_cuda(): False|Built with CUDA: False>"
  hints:
    - "<torch|version><-|==| |: >*+cpu && <cuda|GPU>"
    - Attempting to deserialize object on a CUDA device but torch.cuda.is_available() is False
    - "CUDA used to build PyTorch: Could not collect"
env-drift:
  title: The env differs from its lock
  fix: Run `wslgpu apply` to restore the locked packages.
python-broken:
  title: The env's Python does not start
  fix: Make the env again. For a venv, the Python that it was made from may be gone.
numpy-abi:
  title: A package was built for another NumPy
  fix: Run `python -m pip install "numpy<2"`, or update the package that was built for NumPy 1.
  signs:
    - A module that was compiled using NumPy 1.x cannot be run in
    - _ARRAY_API not found
    - numpy.<dtype|ndarray|ufunc> size changed, may indicate binary incompatibility
    - numpy.<core|_core>.<multiarray|umath|_multiarray_umath> failed to import
    - module compiled against <API|ABI> version * but this version of numpy is
    - was removed in the NumPy 2.0 release
    - module *numpy* has no attribute '<object|bool|int|float|typeDict|dtypes>'
    - "RuntimeError: Numpy is not available"
    - Numba needs NumPy * or less
    - No module named *numpy._core
    - Cannot convert a symbolic * (*strided_slice* to a numpy array
    - <A NumPy version *and * is required for this version|Failed to initialize NumPy|numpy._core.* failed to import>
    - module *numpy* has no attribute '<float_|complex_|string_|unicode_|NaN|Inf|long|str|complex|_no_nep50_warning>'
    - cannot import name * from 'numpy<'|.core|.lib>
  hints:
    - Unable to convert function return value to a Python type! The signature was () -> handle
    - requires numpy* but you have numpy
keras3-mismatch:
  title: Code written for Keras 2 meets Keras 3
  fix: Install the tf-keras of TensorFlow's own minor version, and set TF_USE_LEGACY_KERAS=1.
  signs:
    - Keras 3, but this is not yet supported in Transformers
    - No module named *<tf_keras|keras.engine|keras.src.engine|keras.saving.hdf5_format|keras.layers.core>
    - <is not supported in Keras 3|not available with Keras 3|Keras 3 only supports|is not supported by Keras 3>
    - A KerasTensor cannot be used as input to a TensorFlow function
    - <filename|filepath provided|filepath> must end in *.<weights.h5|keras>
    - module *keras._tf_keras* has no attribute
    - module *keras* has no attribute '__internal__'
    - "Could not interpret optimizer identifier: *keras.src"
    - Only instances of *keras.Layer* can be added to a Sequential model ... tensorflow_hub
    - Keras cannot be imported. Check that it is installed
    - module *keras.<src|backend|utils|api|layers>* has no attribute
    - <Please install|pip install> *tf<-|_>keras
    - cannot import name * from *keras.<src|engine|utils|layers|backend|preprocessing>
    - <Keras 3|Keras version 3> ... <is not supported|not compatible|no longer supported>
transformers-mismatch:
  title: This transformers does not have the TensorFlow models that are asked for
  fix: Run `python -m pip install "transformers<5"`; for Segmentation Gym, `transformers==4.37.2`.
  signs:
    - cannot import name 'TF* from 'transformers'
    - module *transformers* has no attribute *TF*<Model|For>
protobuf-mismatch:
  title: protobuf does not suit the framework
  fix: Install the protobuf that the framework asks for; before TensorFlow 2.9, `protobuf<3.21`.
  signs:
    - Descriptors cannot <|not> be created directly
    - cannot import name * from *google.protobuf
    - <Detected incompatible|Detected mismatched> Protobuf Gencode/Runtime
    - MessageFactory* object has no attribute *GetPrototype
    - module *google.protobuf* has no attribute
    - Downgrade the protobuf package to 3.20.x or lower
    - This program <requires|was compiled against> version * of the Protocol Buffer runtime
    - <Couldn't build proto file into descriptor pool|No module named *google.protobuf|PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION=python (but>
    - unexpected keyword argument '<serialized_options|including_default_value_fields>'
  hints:
    - requires protobuf* but you have protobuf
torchvision-mismatch:
  title: torchvision or torchaudio was built for another PyTorch
  fix: Install torch, torchvision and torchaudio again in one command, from one index.
  explains: [cuda-libs-missing, cpu-only-build]
  signs:
    - Detected that PyTorch and <torchvision|TorchAudio> were compiled with different CUDA
    - operator torchvision::nms does not exist
    - Couldn't load custom C++ ops
    - Could not run *torchvision::* with arguments from the *CUDA* backend
    - "<torchvision/|torchaudio/>*.so: undefined symbol && !Failed to load image Python extension"
    - partially initialized module *torchvision* has no attribute *extension
    - No such operator torchvision
    - <libtorchaudio|libtorchvision>*.so* <undefined symbol|cannot open shared object file>
    - <torchvision|torchaudio>* is incompatible with torch
  hints:
    - Failed to load image Python extension ... <undefined symbol|libtorch_cuda|libc10_cuda>
    - <torchvision|torchaudio> * <requires|has requirement> torch* but <you have|you'll have> torch
mkl-mismatch:
  title: MKL does not suit this PyTorch
  fix: Run `conda install "mkl<2024.1"`, or take PyTorch from its wheels.
  signs:
    - "undefined symbol: iJIT_"
    - libmkl_*.so* <cannot open shared object file|undefined symbol>
    - Intel <MKL|oneMKL> FATAL ERROR
    - MKL_THREADING_LAYER=INTEL is incompatible with
    - "undefined symbol: mkl_"
libtiff-missing:
  title: Pillow needs a libtiff that is not there
  fix: >-
    Run `python -m pip install --force-reinstall --no-deps pillow`: the wheel has its own. Ubuntu
    22.04 and Debian 11 also have the package libtiff5. Do not link libtiff.so.6 as libtiff.so.5.
  signs:
    - libtiff.so* <cannot open shared object file|=* not found|undefined symbol|version *LIBTIFF>
    - undefined symbol* version LIBTIFF
libgl-missing:
  title: OpenCV needs the system's graphics libraries
  fix: Run `sudo apt-get install libgl1 libglib2.0-0`, or use opencv-python-headless.
  signs:
    - lib<GL|EGL|OpenGL|GLU|gthread-2.0|glib-2.0|SM|Xrender|Xext|xcb>.so* cannot open shared object file
libstdcxx-too-old:
  title: The C++ library that is loaded is too old
  fix: Run `conda install -c conda-forge libstdcxx-ng` in the env, and keep older copies off LD_LIBRARY_PATH.
  signs:
    - version *<GLIBCXX|CXXABI>_* not found
    - <GLIBCXX|CXXABI>_* not defined in file libstdc++
    - undefined reference to ... @<GLIBCXX|CXXABI>_
    - libstdc++.so* <version|undefined symbol> && <not found|undefined symbol> && !GLIBC_2
library-missing:
  title: A compiled module needs a library that is not there
  fix: Install the package that has the library, or install the module again from one source.
glibc-execstack:
  title: glibc 2.41 refuses a library that asks for an executable stack
  fix: Update the package, or run `patchelf --clear-execstack` on the library.
  signs:
    - cannot enable executable stack as shared object requires
    - cannot <enable|change memory protections for> executable stack
