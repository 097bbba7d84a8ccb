"""Several runs' JSON into one report."""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from wslgpu.config.document import read_text
from wslgpu.errors import UsageError
from wslgpu.report.model import EXIT_CODES, SCHEMA, HostReport, Report
from wslgpu.report.summary import SEVERITIES

MOST_BYTES = 256 << 20


def merge(paths: list[Path]) -> Report:
    """The latest result for each account on each host. `@local` is named for its machine."""
    reports = [(path, _read(path)) for path in paths]
    latest: dict[tuple[str, ...], HostReport] = {}
    for path, report in reports:
        for host in report.hosts:
            local = host.host == "@local" or (
                host.host.startswith("@wsl") and host.host.count("/") < 2
            )
            name = (host.machine or path.stem) if local else host.host
            key = (name, host.windows_account, host.user) if local else (name,)
            if key not in latest or latest[key].time <= host.time:
                latest[key] = replace(host, host=name)
    hosts = [latest[key] for key in sorted(latest)]
    return Report(hosts=hosts, dry_run=any(report.dry_run for _, report in reports))


def _read(path: Path) -> Report:
    remedy = "Give the output of `wslgpu apply --json`, with nothing else in it."
    try:
        content = json.loads(read_text(path, MOST_BYTES))
        if not isinstance(content, dict) or "hosts" not in content:
            raise UsageError(f"{path}:1: it has no `hosts`. {remedy}")
        if content.get("schema") != SCHEMA:
            raise UsageError(f"{path}:1: its schema is not {SCHEMA}. Update wslgpu.")
        report = TypeAdapter(Report).validate_python(content)
    except json.JSONDecodeError as error:
        raise UsageError(f"{path}:{error.lineno}: {error.msg}. {remedy}") from error
    except RecursionError as error:
        raise UsageError(f"{path}:1: it is nested too deep. {remedy}") from error
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise UsageError(f"{path}: {place}: {first['msg']}. {remedy}") from error
    for host in report.hosts:
        words = {host.verdict} - EXIT_CODES.keys() | {f.severity for f in host.findings} - {
            *SEVERITIES
        }
        if words:
            raise UsageError(f"{path}: `{min(words)}` is not a verdict or a severity. {remedy}")
    return report
