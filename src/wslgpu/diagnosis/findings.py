"""A finding is one cause from the catalogue, seen on one host."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from wslgpu.data import decode, read_yaml
from wslgpu.onhost.process import without_credentials


@dataclass(frozen=True)
class Cause:
    title: str
    fix: str


@dataclass(frozen=True)
class Finding:
    id: str
    severity: str  # error, warning or info
    title: str
    evidence: str
    fix: str


@cache
def catalogue() -> dict[str, Cause]:
    causes: dict[str, Cause] = {}
    for path in sorted(Path(__file__).with_name("causes").glob("*.yaml")):
        causes |= decode(dict[str, Cause], read_yaml(path))
    return causes


def finding(cause: str, evidence: str, severity: str = "error", fix: str | None = None) -> Finding:
    """`fix` replaces the catalogue's, where the evidence allows a more exact one."""
    known = catalogue()[cause]
    return Finding(cause, severity, known.title, without_credentials(evidence), fix or known.fix)


def errors(findings: list[Finding]) -> list[Finding]:
    return [found for found in findings if found.severity == "error"]
