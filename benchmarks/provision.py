"""Times wslgpu against its peers on a throwaway host. As root, from the repository:

.venv/bin/python -m benchmarks.provision [install] [no-change] [verify]
"""

import contextlib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.hosts import images, wsl
from tests.hosts.controller import DEPLOY, REPOSITORY, Controller
from tests.hosts.host import HOME, Host
from wslgpu.stacks import presets
from wslgpu.store import addresses

PREFIX = f"{HOME}/conda/envs/gym"
SIZES = f"find {PREFIX} -type f ! -name '*.pyc' ! -name '*.h' -printf '%p %s\\n' | sort | cksum"
FIRST_OPERATION = {
    "gym": "import tensorflow as tf; tf.matmul(tf.ones((2, 2)), tf.ones((2, 2))).numpy()",
    "torch": "import torch; (torch.ones(2, 2) @ torch.ones(2, 2)).numpy()",
    "jax": "import jax.numpy as jnp; (jnp.ones((2, 2)) @ jnp.ones((2, 2))).block_until_ready()",
}
MODEL_STEPS = ("resunet-step", "segformer-step", "weights-reload", "segformer-load")


def compare(title, rounds, contestants, prepare=lambda: None):
    """Takes turns, and prints each median as a multiple of the first's."""
    seconds = {name: [] for name in contestants}
    for _ in range(rounds):
        for name, work in contestants.items():
            prepare()
            began = time.perf_counter()
            excluded = work()
            seconds[name].append(
                time.perf_counter() - began - (excluded if type(excluded) is float else 0)
            )
    medians = {name: statistics.median(times) for name, times in seconds.items()}
    report = [f"{title}, median of {rounds}"]
    for name, median in medians.items():
        spread = f"{min(seconds[name]):.2f} to {max(seconds[name]):.2f}"
        report.append(
            f"  {name:34}{median:7.2f} s  {median / next(iter(medians.values())):5.2f}x  ({spread})"
        )
    print("\n".join(report), file=sys.__stdout__, flush=True)


def succeeded(result):
    assert result.code == 0, result
    return result


def install(host, controller):
    """Conda's base and the gym env, with nothing cached on either side."""
    shutil.copytree(REPOSITORY, host.root / "opt/wslgpu", ignore=shutil.ignore_patterns(".*"))
    host.as_root("cd /opt/wslgpu; python3 scripts/bootstrap.py; python3 -m compileall -q src")
    controller.lab(host, envs={})
    succeeded(controller.apply())
    host.as_root(f"apt-get install --yes libx11-6; cp {HOME}/.cache/wslgpu/tools/*/micromamba /opt")
    base, gym = presets.shipped_lock("base"), presets.shipped_lock("gym-2.19")
    for lock in (base, gym):
        urls = [f"{addresses.of_conda(package)}#sha256:{package.sha256}" for package in lock.conda]
        (host.root / f"opt/{lock.name}.txt").write_text("\n".join(["@EXPLICIT", *urls]))
    pins = [f"{wheel.name}=={wheel.version} --hash=sha256:{wheel.sha256}" for wheel in gym.wheels]
    (host.root / "opt/wheels.txt").write_text("\n".join(pins))
    create = "/opt/micromamba create --yes --quiet --no-rc --no-pyc --root-prefix ~/.cache/mamba"
    bare = (
        f"{create} --prefix ~/conda --file /opt/base.txt && "
        f"{create} --prefix {PREFIX} --file /opt/{gym.name}.txt && "
        "/opt/wslgpu/.venv/bin/uv pip install --quiet --system-certs --require-hashes --no-deps "
        f"--python {PREFIX}/bin/python --requirements /opt/wheels.txt"
    )
    store = controller.folder / "store"
    controller.lab(host)

    def wipe():
        host.run("rm -rf conda .cache .conda .local; sync")
        shutil.rmtree(store, ignore_errors=True)

    contestants = {
        "micromamba + uv, on the host": lambda: host.run(bare),
        "wslgpu apply, on the host": lambda: host.run("/opt/wslgpu/scripts/provision --no-verify"),
        "wslgpu apply, over SSH": lambda: succeeded(controller.apply("--store", store)),
    }
    compare("Cold install", 3, contestants, wipe)
    wipe()


def no_change(host, controller):
    controller.lab(host)
    succeeded(controller.apply())
    expected = controller.folder / "expected"
    expected.mkdir()
    listing = f"ls -d {PREFIX}/conda-meta/*.json {PREFIX}/lib/python3.11/site-packages/*.dist-info"
    (expected / "packages").write_text(host.run(f"{listing}; {SIZES}"))
    for pattern in (
        "_wslgpu_hook.p[yt]*",
        "pyvenv.cfg",
        ".wslgpu/settings.json",
        "wslgpu-gym/kernel.json",
    ):
        for path in host.home.rglob(pattern):
            shutil.copy(path, expected)
    peer = [REPOSITORY / "inventory/lab.py", Path(__file__).with_name("plain_pyinfra.py"), "-y"]
    peer += ["--data", f"expected={expected}", "--data", f"sizes_command={SIZES}"]
    before = host.fingerprint()
    contestants = {
        "wslgpu apply": lambda: succeeded(controller.apply()),
        f"pyinfra {DEPLOY.name}": lambda: succeeded(
            controller.pyinfra("-y", "--data", "verify=false")
        ),
        "plain pyinfra operations": lambda: succeeded(controller.run("pyinfra", *peer)),
    }
    compare("No change, over SSH", 9, contestants)
    assert host.fingerprint() == before


def verify(host, controller):
    for preset, first_operation in FIRST_OPERATION.items():
        controller.lab(host, gpu="none", envs={preset: {"preset": preset}})
        succeeded(controller.wslgpu("apply"))

        def all_but_the_models():
            checks = succeeded(controller.wslgpu("verify")).host["envs"][0]["checks"]
            return sum((check["seconds"] for check in checks if check["name"] in MODEL_STEPS), 0.0)

        python = f"CUDA_VISIBLE_DEVICES=-1 conda/envs/{preset}/bin/python -c '{first_operation}'"
        contestants = {
            "import and first operation": lambda python=python: host.run(python),
            "wslgpu verify, over SSH": all_but_the_models,
        }
        compare(f"Verification of {preset} on the CPU, model steps aside", 5, contestants)
        host.run("rm -rf conda/envs .cache")


def main(names):
    benchmarks = {"install": install, "no-change": no_change, "verify": verify}
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory(dir="/var/tmp") as scratch:
        folder = Path(scratch)
        cache = Path(os.environ.get("WSLGPU_TEST_CACHE", folder))
        subprocess.run(
            ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / "key"], check=True
        )
        host = Host(images.build(13, cache), folder / "host", folder / "key")
        try:
            wsl.disguise(host)
            with contextlib.redirect_stdout(None):  # the controller prints each result
                for name in names or benchmarks:
                    benchmarks[name](host, Controller(folder / name, cache))
        finally:
            host.stop()


if __name__ == "__main__":
    main(sys.argv[1:])
