# What is wrong among the packages of an env.
cpu-only-build:
  title: The framework is a CPU-only build
  fix: Ask for its CUDA build, and remove `+cpu`, `cpuonly` and any index of CPU wheels.
cuda-wheel-conflict:
  title: Wheels for two versions of CUDA overwrite each other
  fix: Keep one framework in each env, or choose versions that were built for the same CUDA.
cudnn-mismatch:
  title: The cuDNN is not the one that the framework was built for
  fix: Remove the pin on cuDNN, or change it to the version named.
