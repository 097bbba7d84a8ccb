"""What verification reports."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Check:
    name: str
    device: str  # gpu:0, cpu:1, or several with commas
    status: str  # passed, failed or skipped
    seconds: float = 0.0
    detail: str = ""  # what was measured
    reason: str = ""  # why it failed or was skipped
    tflops: float | None = None


@dataclass(frozen=True)
class Outcome:
    checks: list[Check]
    libraries: dict[str, list[str]] = field(default_factory=dict)  # cudnn, libcuda: files loaded
    settings: dict[str, str] | None = None  # those that made a failing collective pass


class CheckFailed(Exception):
    pass


class CheckSkipped(Exception):
    pass
