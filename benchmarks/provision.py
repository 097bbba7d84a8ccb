"""Times wslgpu against its peers on a throwaway host. As root, from the repository:

.venv/bin/python -m benchmarks.provision [install] [verify]
"""

import json
import shutil

from benchmarks.harness import PREFIX, compare, main, succeeded
from tests.hosts.controller import REPOSITORY
from tests.hosts.host import HOME
from wslgpu.stacks import presets
from wslgpu.store import addresses

FIRST_OPERATION = {
    "gym": "import tensorflow as tf; tf.matmul(tf.ones((2, 2)), tf.ones((2, 2))).numpy()",
    "torch": "import torch; (torch.ones(2, 2) @ torch.ones(2, 2)).numpy()",
    "jax": "import jax.numpy as jnp; (jnp.ones((2, 2)) @ jnp.ones((2, 2))).block_until_ready()",
}
MODEL_STEPS = ("resunet-step", "segformer-step", "weights-reload", "segformer-load")


def install(bench):
    """Conda's base and the gym env, with nothing cached on either side."""
    host, controller = bench.host(), bench.controller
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

    def wipe():
        host.run("rm -rf conda .cache .conda .local; sync")

    contestants = {
        "micromamba + uv, on the host": lambda: host.run(bare),
        "wslgpu apply, on the host": lambda: host.run("/opt/wslgpu/scripts/provision --no-verify"),
    }
    compare("Cold install", 3, contestants, wipe)


def verify(bench):
    host, controller = bench.host(on_wsl=False, share=bench.controller.store), bench.controller
    shutil.copytree(REPOSITORY / "src", host.root / "opt/src")

    def of_models(outcome):
        return sum((c["seconds"] for c in outcome["checks"] if c["name"] in MODEL_STEPS), 0.0)

    for preset, first_operation in FIRST_OPERATION.items():
        controller.lab(host, envs={preset: {"preset": preset}})
        succeeded(controller.wslgpu("apply", "--store", controller.store))
        python = f"conda/envs/{preset}/bin/python -c '{first_operation}'"
        alone = f"PYTHONPATH=/opt/src python3 -m wslgpu.onhost.verify ~/conda/envs/{preset}"
        contestants = {
            "import and first operation": lambda python=python: host.run(python),
            "the checks alone": lambda alone=alone: of_models(json.loads(host.run(alone))),
            "wslgpu verify": lambda: of_models(
                succeeded(controller.wslgpu("verify")).host["envs"][0]
            ),
        }
        compare(f"Verification of {preset} on the CPU, model steps aside", 3, contestants)


if __name__ == "__main__":
    main(install, verify)
