"""Programs from conda-forge that tests need."""

import os
import subprocess
import tarfile

from wslgpu.stacks import presets
from wslgpu.store.store import Store


def from_conda_forge(name, cache):
    """The prefix of an env that holds it."""
    folder = cache / "programs"
    if not (folder / name).exists():
        store, (package,) = Store(cache / "wslgpu/store"), presets.shipped_lock("tools").conda
        store.request_conda([package])
        folder.mkdir(exist_ok=True)
        with tarfile.open(store.wait(package)) as archive:
            (folder / "micromamba").write_bytes(archive.extractfile("bin/micromamba").read())
        (folder / "micromamba").chmod(0o755)
        create = [
            "create",
            "--yes",
            "--quiet",
            "--no-rc",
            "-r",
            folder / "root",
            "-p",
            folder / name,
        ]
        command = [folder / "micromamba", *create, "--channel", "conda-forge", name]
        subprocess.run(command, env=os.environ | {"HOME": str(folder)}, check=True)
    return folder / name
