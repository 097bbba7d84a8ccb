"""Code that runs on the host.

It is sent along with each call, so it imports nothing else of wslgpu, and it keeps to the standard
library of Python 3.8. Only the verification worker, which runs inside an env, imports more.
The controller imports these modules too, for their types: keep POSIX-only imports in functions.
"""
