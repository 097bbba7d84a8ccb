"""Lines of pip's and conda's, as people keep them."""

from __future__ import annotations

import re
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from packaging.requirements import InvalidRequirement, Requirement

from wslgpu.config.document import read_text
from wslgpu.config.request import Request, name_of
from wslgpu.errors import UsageError

OPTION = re.compile(r"(--[a-z-]+|-[a-z])[\s=]*(.*)")
LONG = {
    "-r": "--requirement",
    "-c": "--constraint",
    "-e": "--editable",
    "-i": "--index-url",
    "-f": "--find-links",
}
WITHOUT_EFFECT = ("--prefer-binary", "--only-binary", "--require-hashes", "--upgrade", "-U")
NOT_FOLLOWED = (
    "--no-binary",
    "--trusted-host",
    "--no-deps",
    "--no-build-isolation",
    "--use-feature",
)
CONDA_LISTING = re.compile(r"([\w.-]+)=([\w.!+*]+)=(\S+)")  # as `conda list --export` writes
ADDRESS = re.compile(r"[a-z][a-z0-9+]+://")


class Requirements:
    """Adds lines to a request. `where` is the file and line, for errors."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self._seen: set[tuple[Path, bool]] = set()

    def read(self, path: Path, constraints: bool = False) -> None:
        if (path.resolve(), constraints) in self._seen:
            return
        self._seen.add((path.resolve(), constraints))
        pending = ""
        for number, line in enumerate([*read_text(path).splitlines(), ""], start=1):
            pending += re.sub(r"(^|\s)#.*", "", line).rstrip()
            if pending.endswith("\\"):
                pending = pending[:-1]
            else:
                self.add(pending, path.parent, f"{path}:{number}", constraints)
                pending = ""

    def add(self, line: str, folder: Path, where: str, constraint: bool = False) -> None:
        line, request = " ".join(line.split()), self.request
        if not line or line in WITHOUT_EFFECT:
            return None
        if listed := CONDA_LISTING.fullmatch(line):
            if listed[3] != "pypi_0":
                return self.add_conda(line, where)
            line = f"{listed[1]}=={listed[2]}"
        option = OPTION.fullmatch(line)
        flag, value = (
            (LONG.get(option[1], option[1]), option[2].strip("\"'")) if option else ("", "")
        )
        if flag in ("--requirement", "--constraint"):
            included = _path(value, folder)
            if not included.is_file():
                raise UsageError(f"{where}: there is no file {value}. Check the path.")
            return self.read(included, constraint or flag == "--constraint")
        request.as_written.append(f"{'constraint' if constraint else 'pip'} {line}")
        if flag == "--editable":
            self._add_editable(value, folder, where)
        elif flag:
            self._add_option(flag, value, folder, where)
        else:
            target = request.constraints if constraint else request.pip
            target.append(self._requirement(line, folder, where))
        return None

    def add_conda(self, spec: str, where: str) -> None:
        spec = " ".join(spec.split())
        if not re.fullmatch(r"(\S+::)?\w[\w.-]*( ?[<>=!~\[\d*].*)?", spec):
            raise UsageError(f"{where}: `{spec}` is not a conda package, such as `numpy=1.26`.")
        self.request.as_written.append(f"conda {spec}")
        self.request.conda.append(spec)

    def _add_option(self, flag: str, value: str, folder: Path, where: str) -> None:
        if flag in ("--index-url", "--extra-index-url", "--find-links") and value:
            address = value if ADDRESS.match(value) else _path(value, folder).resolve().as_uri()
            self.request.index_options.append(f"{flag} {address}")
        elif flag == "--no-index":
            self.request.index_options.append(flag)
        elif flag == "--pre":
            self.request.prereleases = True
        elif flag in NOT_FOLLOWED:
            self.request.note("env-file-changed", f"`{flag} {value}".strip() + "` is not followed")
        elif flag not in WITHOUT_EFFECT:
            raise UsageError(
                f"{where}: `{flag}` is not an option of requirements files. Remove it."
            )

    def _add_editable(self, value: str, folder: Path, where: str) -> None:
        if value.startswith("git+"):
            self.request.note(
                "env-file-changed", f"{value} is installed at its commit, not editable"
            )
            self.request.pip.append(value)
        else:
            self.request.pip.append(f"--editable {_local(value, folder, where)}")

    def _requirement(self, line: str, folder: Path, where: str) -> str:
        line, *hashes = re.split(r" ?--hash[= ]sha256:", line)
        if hashes:
            self.request.hashes[name_of(line)] = hashes
        if ADDRESS.match(line) and not line.startswith("file:"):
            return line
        if re.match(r"\.|/|file:|[^@;]*[/\\]|\S+\.(whl|tar\.gz|zip)$", line):
            return _local(line, folder, where)
        try:
            requirement = Requirement(line)
        except InvalidRequirement:
            hint = "Write `==`" if re.search(r"\w ?= ?\d", line) else "Write it as in `timm>=1.0`"
            raise UsageError(f"{where}: `{line}` is not a requirement. {hint}.") from None
        # `pip freeze` in a conda env names the folder in which each package was built.
        if (requirement.url or "").startswith("file:") and not _path(
            requirement.url or "", folder
        ).exists():
            evidence = f"{requirement.name} comes from the index: its path is on another machine"
            self.request.note("foreign-env-file", evidence)
            return requirement.name
        return line


def _path(value: str, folder: Path) -> Path:
    name = url2pathname(urlsplit(value).path) if value.startswith("file:") else value
    return folder / Path(name.replace("\\", "/")).expanduser()


def _local(value: str, folder: Path, where: str) -> str:
    name, bracket, extras = value.partition("[")
    if not (path := _path(name, folder)).exists():
        raise UsageError(f"{where}: {path} does not exist. Check the path.")
    return f"{path.resolve().as_uri()}{bracket}{extras}"
