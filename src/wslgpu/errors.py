"""The two ways in which a run goes wrong."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wslgpu.diagnosis.findings import Finding


class UsageError(Exception):
    """A bad argument or file. The message names the place and the remedy."""


class Problem(Exception):
    """Ends one host's run, or one env's locking. The others carry on."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__("; ".join(finding.evidence for finding in findings))
        self.findings = findings
