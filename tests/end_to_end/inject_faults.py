"""Runs in a real env on a host: `inject_faults.py FRAMEWORK`.

Spoils what the framework returns, runs every check, and prints how each ended.
"""

import importlib
import json
import sys

import numpy as np

from wslgpu.onhost.verify import worker
from wslgpu.onhost.verify.results import CheckFailed

RESULTS = ("matmul", "conv", "conv_gradients", "compiled", "all_reduce", "train_step")


def spoilt(function, share):
    """Zeroes a share of the values in the last array that the function returns."""

    def spoil(result):
        if isinstance(result, list):
            return [*result[:-1], spoil(result[-1])]
        wrong = np.array(result, order="C")
        wrong.reshape(-1)[:: round(1 / share)] = 0
        return wrong

    return lambda *arguments: spoil(function(*arguments))


def main(framework):
    module = importlib.import_module(f"wslgpu.onhost.verify.frameworks.{framework}_adapter")
    adapter = module.Adapter(0)
    for name in RESULTS:
        setattr(adapter, name, spoilt(getattr(adapter, name), 0.002))
    checks = list(worker.schedule(adapter, framework, on_gpu=False))
    if gym := sys.modules.get("wslgpu.onhost.verify.gym"):
        gym.fetch, gym.mirrored_sum = spoilt(gym.fetch, 0.09), spoilt(gym.mirrored_sum, 0.002)
    endings = {}
    for name, _, measure in checks:
        try:
            measure()
            endings[name] = "passed"
        except CheckFailed as failure:
            endings.setdefault(name, str(failure).partition(":")[0])
    print(json.dumps(endings))


if __name__ == "__main__":
    main(sys.argv[1])
