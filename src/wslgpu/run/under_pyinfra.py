"""What the deploy adds to a run of pyinfra's own command."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from functools import cache

import click
import pyinfra
from pyinfra.api import BaseStateCallback, Host, State

from wslgpu.diagnosis.findings import finding
from wslgpu.errors import UsageError
from wslgpu.report import text
from wslgpu.run.shared import Run


@cache
def closing_table(state: State) -> None:
    """Has the report printed when pyinfra disconnects, which is after its own results."""
    state.should_raise_failed_hosts = lambda _: False  # or it asks whether the others may go on
    state.add_callback_handler(_Closing())


class _Closing(BaseStateCallback):
    printed = False

    def host_disconnect(self, state: State, host: Host) -> None:  # type: ignore[override]
        if self.printed:
            return
        self.printed, run = True, Run.of(state)
        run.report.dry_run = not state.is_executing
        for lost in state.failed_hosts:
            report = run.report_of(lost.name)
            if not lost.connected and not report.system and not report.findings:
                report.verdict = "unreachable"
                report.findings.append(finding("unreachable", "pyinfra gave the reason above"))
        click.echo(f"\n{text.render(run.close())}", err=True)


@contextlib.contextmanager
def usage_errors() -> Iterator[None]:
    """pyinfra would show these with a traceback."""
    try:
        yield
    except UsageError as error:
        if not pyinfra.is_cli:
            raise
        click.echo(f"error: {error}", err=True)
        raise SystemExit(2) from None
