"""Proves that an env computes the right numbers. `python -m wslgpu.onhost.verify PREFIX` runs it.

The supervisor runs in the host's Python and watches a worker in the env's.
"""
