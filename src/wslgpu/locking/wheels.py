"""The PyPI half of a lock."""

from __future__ import annotations

import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from packaging import tags
from packaging.utils import parse_wheel_filename

from wslgpu.diagnosis.findings import finding
from wslgpu.errors import Problem
from wslgpu.stacks.lock import Artifact
from wslgpu.store import pypi

FROM_CONDA = "+conda"


def solve(
    lines: Sequence[str], python: str, provided: dict[str, str], overrides: Sequence[str] = ()
) -> list[Artifact]:
    """The wheels to add to an env whose conda packages bring the `provided` distributions."""
    with tempfile.TemporaryDirectory(prefix="wslgpu-") as name:
        folder = Path(name)
        pins = [_stand_in(folder, *item) for item in provided.items()]
        (folder / "constraints.txt").write_text("\n".join(pins))
        (folder / "overrides.txt").write_text("\n".join(overrides))
        try:
            packages = pypi.compile_requirements(
                lines,
                python,
                folder,
                *("--find-links", folder, "--only-binary", ":all:"),
                *("--constraints", "constraints.txt", "--overrides", "overrides.txt"),
            )
        except pypi.UvError as error:
            raise Problem(finding("unsolvable", str(error))) from error
        return [_best_wheel(p, python, folder) for p in packages if p["name"] not in provided]


def _stand_in(folder: Path, name: str, version: str) -> str:
    """An empty wheel, so that uv checks the version of what conda installs but adds nothing for it."""
    version = version.partition("+")[0] + FROM_CONDA
    stem = f"{name.replace('-', '_')}-{version}"
    with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w") as wheel:
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        wheel.writestr(f"{stem}.dist-info/METADATA", metadata)
    return f"{name}=={version}"


def _best_wheel(package: dict[str, Any], python: str, folder: Path) -> Artifact:
    version = tuple(map(int, python.split(".")))
    platforms = [f"manylinux_2_{minor}_x86_64" for minor in range(pypi.GLIBC, 4, -1)]
    platforms += [f"manylinux{year}_x86_64" for year in (2014, 2010, 1)] + ["linux_x86_64"]
    interpreter = f"cp{version[0]}{version[1]}"
    abi = interpreter + ("m" if version < (3, 8) else "")
    accepted = [
        *tags.cpython_tags(version, [abi], platforms),
        *tags.compatible_tags(version, interpreter, platforms),
    ]
    wheels = {pypi.locate(wheel, folder)[0]: wheel for wheel in package["wheels"]}
    offered = {tag: file for file in sorted(wheels) for tag in parse_wheel_filename(file)[3]}
    file = next(offered[tag] for tag in accepted if tag in offered)
    sha256, size = wheels[file]["hashes"]["sha256"], wheels[file].get("size", 0)
    return Artifact(package["name"], package["version"], file, sha256, size)
