# Installing fails.
unsupported-host:
  title: This system is not supported
  fix: Use x86-64 Ubuntu 22.04 or later, or Debian 11 or later.
disk-full:
  title: There is not enough disk space
  fix: Free some space and run again. The folder ~/.cache/wslgpu is safe to delete.
  step: >-
    Free some space, also in TMPDIR, where pip unpacks. On WSL, look at the Windows drive too: the
    distro's disk grows into it.
  signs:
    - <No space left on device|Disk quota exceeded|NoSpaceLeftError|There is not enough space on the disk>
    - You don't have enough free space in
    - Not enough <free|> disk space
    - <Errno 28|ENOSPC|os error 28|database or disk is full|insufficient disk space>
  hints:
    - <PytorchStreamWriter failed writing file|Read-only file system>
dns-failure:
  title: Names cannot be resolved
  fix: >-
    Look at /etc/resolv.conf. On WSL, and above all with a VPN, set `dnsTunneling=true` under
    `[wsl2]` in %UserProfile%\.wslconfig, then run `wsl --shutdown`.
  explains: [python-unsupported, foreign-env-file]
  signs:
    - Temporary failure <resolving|in name resolution>
    - "<Could not resolve|Couldn't resolve|unable to resolve> <host|proxy|'> && !sudo: unable to resolve host"
    - <Name or service not known|NameResolutionError|failed to lookup address information|getaddrinfo EAI_AGAIN>
    - No address associated with hostname
    - <Failed to resolve|Unable to resolve|could not resolve|failure resolving> <'|hostname|host:>
    - <dns error|nodename nor servname|no servers could be reached|server misbehaving|unknown host>
  hints:
    - CondaHTTPError* HTTP 000 CONNECTION FAILED
clock-skew:
  title: The clock is wrong
  fix: Run `sudo hwclock -s`; on WSL, `wsl --update` and `wsl --shutdown` in Windows.
  explains: [python-unsupported]
  signs:
    - Release file for * is not valid yet
    - certificate is not yet valid
    - certificate chain uses not yet valid certificate
    - <Clock skew detected|System time is way off|RequestTimeTooSkewed|Not live until>
    - is before * && certificate has expired or is not yet valid
    - "<is not yet valid|not valid yet|was created in the future|Signature not yet current|Signature expired: ... is now earlier than>"
  hints:
    - has modification time * s in the future
conda-tos:
  title: Conda stops at Anaconda's terms of service
  fix: Pass `--override-channels -c conda-forge`, or read the terms and run `conda tos accept`.
  signs:
    - CondaToS*Error
    - Terms of Service <have not been accepted|has been rejected>
    - conda tos accept
conda-cuda-undetected:
  title: Conda does not see the driver, and so picks CPU builds
  fix: Set CONDA_OVERRIDE_CUDA to the CUDA version that nvidia-smi shows, and install again.
  explains: [foreign-env-file]
  signs:
    - <nothing provides|requires|would require> __cuda
    - __cuda ... <which is missing on the system|for which no candidates were found>
    - Virtual package *__cuda* does not match
    - <feature:/linux-64::__cuda|__cuda is missing|requires __cuda*, but> && !Your installed version is
tensorflow-gpu-removed:
  title: The package tensorflow-gpu no longer installs
  fix: Install `tensorflow[and-cuda]` instead.
  explains: [python-unsupported]
  signs:
    - tensorflow-gpu* package has been removed
    - tensorflow<-|_>gpu-2.12.0.tar.gz
    - Failed <to build|building wheel for> *tensorflow-gpu
    - Collecting tensorflow-gpu && <metadata-generation-failed|python_version*3.7>
    - <"tensorflow-gpu" package has been removed|tensorflow-gpu==2.12>

# These two are defined in locking.yaml. Here is how they look in a log.
python-unsupported:
  step: Make the env with a Python that the package has wheels for, often one or two before the newest.
  signs:
    - "satisfies the requirement <tensorflow|torch|jaxlib|triton|cupy|onnxruntime|tensorrt|numba> ... (from versions: none)"
    - requires a different Python
    - <has no wheels with a matching Python|doesn't have a source distribution or wheel for the current platform>
    - Cannot install on Python version
    - <Python 3.*+ not yet supported|Dynamo is not supported on Python>
    - "Specifications: ... -> python[version= ... Your python: python"
    - <tensorflow|torch|jaxlib|triton>*.whl is not a supported wheel on this platform
    - <only versions ... are supported|requires Python ... but the running Python is|Unsupported Python version>
    - <pin-1|python 3.*> is not installable because && requires python
  hints:
    - <No matching distribution found for|satisfies the requirement> <tensorflow|torch|jaxlib>
    - Ignored the following versions that require a different python version && No matching distribution
foreign-env-file:
  step: >-
    Delete the build strings (after the second `=`) and the other system's packages from the file,
    or give it to `wslgpu lock`, which does so.
  explains: [python-unsupported]
  signs:
    - >-
      <vs2015_runtime|vc14_runtime|ucrt=|m2w64-|msys2-conda-epoch|wincertstore|win_inet_pton|pywin32|- vc=|appnope|libcxx=>
      && <PackagesNotFoundError|ResolvePackageNotFound|nothing provides|does not exist|No matching distribution>
  hints:
    - "<ResolvePackageNotFound|not available from current channels>: ... ==*=<h|py>"
