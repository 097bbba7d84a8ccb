"""The keys of a lab file, and what each accepts."""

from __future__ import annotations

import re
from typing import Annotated, Any, Literal

from packaging.requirements import InvalidRequirement, Requirement
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, model_validator

from wslgpu.errors import did_you_mean
from wslgpu.stacks import presets

FORMAT = 1


def _matching(pattern: str, what: str) -> AfterValidator:
    def check(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise ValueError(f"`{value}` is not {what}")
        return value

    return AfterValidator(check)


def _known_preset(name: str) -> str:
    if name not in presets.shipped().presets:
        raise ValueError(f"no preset `{name}`. {did_you_mean(name, presets.shipped().presets)}")
    return name


def _pip_line(line: str) -> str:
    if not re.match(r"-|\.|\S*/", line):  # options, paths and addresses are checked with the rest
        try:
            Requirement(line)
        except InvalidRequirement:
            raise ValueError(f"`{line}` is not a requirement, such as `timm>=1.0`") from None
    return line


def _readable_format(version: int) -> int:
    if version > FORMAT:
        raise ValueError("this file is for a newer wslgpu. Update wslgpu")
    return version


OneOrMany = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
Name = Annotated[str, _matching(r"(?a)\w[\w.-]*", "a name of letters, digits, `.`, `_` and `-`")]
EnvName = Annotated[Name, _matching(r"(?!(base|root)$).*", "free: conda keeps that name")]
HostName = Annotated[str, _matching(r"[\w@][\w.@/:\[\]-]*", "a host's name")]
AptName = Annotated[str, _matching(r"[a-z0-9][a-z0-9.+-]*[a-z0-9+]", "the name of an apt package")]
Line = Annotated[str, _matching(r"\S.*", "one line of text")]


class Section(BaseModel, extra="forbid"):
    @model_validator(mode="before")
    @classmethod
    def _drop_empty_keys(cls, content: Any) -> Any:
        """A key whose items are all commented out is as good as absent."""
        if not isinstance(content, dict | None):
            return content
        items = (content or {}).items()
        return {key: item for key, item in items if item is not None or key not in cls.model_fields}


class Env(Section):
    preset: Annotated[str, AfterValidator(_known_preset)] | None = None
    file: str | None = None
    pip: Annotated[list[Annotated[Line, AfterValidator(_pip_line)]], OneOrMany] = []
    conda: Annotated[list[Line], OneOrMany] = []

    @model_validator(mode="after")
    def _has_one_base(self) -> Env:
        if bool(self.preset) == bool(self.file):
            raise ValueError("give either `preset` or `file`")
        return self


class Miniconda(Section):
    url: Annotated[str, _matching(r"(https?|file)://\S+", "an http, https or file address")]
    sha256: Annotated[str, _matching(r"[0-9a-fA-F]{64}", "a SHA-256")]


class Settings(Section):
    conda: Literal["conda-forge", "miniconda"] | None = None
    gpu: Literal["auto", "required", "none"] | None = None
    apt: Annotated[list[AptName], OneOrMany] | None = None
    miniconda: Miniconda | None = None
    envs: dict[EnvName, Env] | None = None


class Group(Settings):
    port: Annotated[int, Field(ge=1, le=65535)] | None = None
    user: Line | None = None
    key: Line | None = None
    wsl: (
        Annotated[Name, _matching(r"(?!(true|false|yes|no)$).*", "a distro: write `default`")]
        | None
    ) = None


class Host(Group):
    address: HostName | None = None
    groups: Annotated[list[Name], OneOrMany] = []


class LabFile(Settings):
    format: Annotated[int, AfterValidator(_readable_format)] = FORMAT
    hosts: dict[HostName, Host] = {}
    groups: dict[Name, Group] = {}
