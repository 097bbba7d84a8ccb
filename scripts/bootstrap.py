"""`bootstrap.py [EXTRA]` installs this checkout into .venv, with no need for root, pip or venv."""

from __future__ import annotations

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
STAMP = VENV / "installed"


def main(extras: list[str]) -> None:
    project = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if STAMP.exists() and {project, *extras} <= set(STAMP.read_text().split()):
        return
    if sys.version_info < (3, 10):
        sys.exit("wslgpu needs Python 3.10 or later here. It can provision this host from another.")
    print(f"Setting up {VENV}", file=sys.stderr)
    if "PIP_INDEX_URL" in os.environ:
        os.environ.setdefault("UV_DEFAULT_INDEX", os.environ["PIP_INDEX_URL"])
    with tempfile.TemporaryDirectory(prefix="wslgpu-") as scratch:
        uv = [fetch_uv(Path(scratch)), "--quiet", "--no-cache", "--system-certs"]
        run(*uv, "venv", "--allow-existing", "--python", sys.executable, VENV)
        package = f".[{','.join(extras)}]" if extras else "."
        run(*uv, "pip", "install", "--python", VENV, "--compile-bytecode", "--editable", package)
    STAMP.write_text(" ".join([project, *extras]))


def fetch_uv(scratch: Path) -> Path:
    if importlib.util.find_spec("pip") is None:
        borrow_from_apt(scratch)
    options = ["--quiet", "--no-cache-dir", "--disable-pip-version-check", "--dest", scratch]
    run(sys.executable, "-m", "pip", "download", *options, "uv>=0.14,<0.15")
    with zipfile.ZipFile(next(scratch.glob("uv-*.whl"))) as wheel:
        program = next(name for name in wheel.namelist() if name.endswith("scripts/uv"))
        (scratch / "uv").write_bytes(wheel.read(program))
    (scratch / "uv").chmod(0o755)
    return scratch / "uv"


def borrow_from_apt(scratch: Path) -> None:
    """The distro's own signed pip, unpacked in the scratch folder."""
    # A new distro has no package lists, and only root may write the usual ones.
    (scratch / "lists/partial").mkdir(parents=True)
    apt = [
        "apt-get",
        "-qq",
        "-o",
        f"Dir::State::Lists={scratch}/lists",
        "-o",
        f"Dir::Cache={scratch}",
    ]
    subprocess.run([*apt, "update"], capture_output=True)  # the download says if this mattered
    run(*apt, "download", "python3-pip-whl", "python3-setuptools-whl", cwd=scratch)
    for package in scratch.glob("*.deb"):
        run("dpkg-deb", "--extract", package, scratch)
    for path in scratch.glob("usr/share/python-wheels/*.whl"):
        with zipfile.ZipFile(path) as wheel:
            wheel.extractall(scratch / "site")
    # Ubuntu 22.04's pip imports distutils, which its python3 lacks and setuptools has a copy of.
    if importlib.util.find_spec("distutils") and not importlib.util.find_spec("distutils.cmd"):
        shutil.copytree(scratch / "site/setuptools/_distutils", scratch / "site/distutils")
    os.environ["PYTHONPATH"] = str(scratch / "site")


def run(*command: str | Path, cwd: Path = ROOT) -> None:
    if subprocess.run(command, cwd=cwd, stdout=sys.stderr).returncode != 0:
        sys.exit(
            f"Setting up failed. Check the network and any proxy, for {Path(command[0]).name}."
        )


if __name__ == "__main__":
    main(sys.argv[1:])
