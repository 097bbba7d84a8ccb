"""How a step tells the controller why it failed."""

from __future__ import annotations

import errno
from dataclasses import dataclass, field


@dataclass
class StepError(Exception):
    """`cause` is an id from the catalogue of causes."""

    cause: str
    evidence: str
    corrupt: list[str] = field(default_factory=list)  # SHA-256 of stored files that do not match


def describe(error: Exception) -> StepError:
    if isinstance(error, StepError):
        return error
    if isinstance(error, OSError):
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            return StepError("disk-full", str(error))
        if error.errno in (errno.EROFS, errno.EACCES):
            return StepError("not-writable", str(error))
    import traceback

    lines = traceback.format_exception(type(error), error, error.__traceback__)
    return StepError("step-failed", "".join(lines[-3:]).strip())
