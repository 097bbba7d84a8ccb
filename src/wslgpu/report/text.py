"""The report for a terminal: the details first, and the table and what to type at the end."""

from __future__ import annotations

import re
import shlex
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator

from click import style, unstyle

from wslgpu.diagnosis.findings import Finding
from wslgpu.onhost.verify.results import Check
from wslgpu.report.model import EXIT_CODES, EnvReport, HostReport, Report

COLOURS = {"error": "red", "warning": "yellow", "failed": "red", "skipped": "yellow"}
COLOUR_OF_EXIT = {0: "green", 1: "red", 3: "yellow"}
SEVERITIES = ("error", "warning", "info")
IN_DETAIL = 3  # with more hosts, the checks that passed are left to the JSON


def render(report: Report) -> str:
    detailed = len(report.hosts) <= IN_DETAIL
    blocks = [list(_host(host, report.dry_run, detailed)) for host in report.hosts]
    sufferers: dict[Finding, list[str]] = {}
    for host in report.hosts:
        for found in host.findings:
            sufferers.setdefault(found, []).append(host.host)
    for found in worst_first(sufferers):
        blocks.append(describe(found, sufferers[found] if len(report.hosts) > 1 else []))
    blocks += [_summary(report), list(_next(report))]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda found: SEVERITIES.index(found.severity))


def describe(found: Finding, hosts: list[str]) -> list[str]:
    label = style(found.severity, fg=COLOURS.get(found.severity), bold=True)
    where = f" on {', '.join(hosts)}" if hosts else ""
    body = f"{found.evidence}\n{'Note' if found.severity == 'info' else 'Fix'}: {found.fix}"
    return [f"{label}{where}: {found.title} [{found.id}]", textwrap.indent(_plain(body), "  ")]


def table(rows: list[list[str]], indent: str = "") -> list[str]:
    widths = [max(len(unstyle(cell)) for cell in column) for column in zip(*rows, strict=True)]
    padded = (
        [cell + " " * (width - len(unstyle(cell))) for cell, width in zip(row, widths, strict=True)]
        for row in rows
    )
    return [indent + "  ".join(row).rstrip() for row in padded]


def _host(host: HostReport, dry_run: bool, detailed: bool) -> Iterator[str]:
    if not (host.changes or (host.envs and detailed)):
        return
    yield style(_plain(f"{host.host}: {host.user} on {host.system}"), bold=True)
    yield from (f"  {'would' if dry_run else 'done'}  {_plain(line)}" for line in host.changes)
    for env in host.envs if detailed else []:
        yield _plain(f"  {env.name}: {env.stack or env.prefix}")
        yield from table([_check(check) for check in env.checks], indent="    ")
        yield from _libraries(env)


def _check(check: Check) -> list[str]:
    note = check.detail or check.reason.partition("\n")[0][:100]
    if check.tflops is not None:
        note += f", {check.tflops:.3g} TFLOP/s"
    status = style(check.status, fg=COLOURS.get(check.status, "green"))
    return [check.name, check.device, status, f"{check.seconds:5.1f} s", _plain(note)]


def _libraries(env: EnvReport) -> Iterator[str]:
    """One line for each folder, so that a stray part of cuDNN stands out."""
    for label, paths in env.libraries.items():
        for path in {path.rpartition("/")[0]: path for path in reversed(paths)}.values():
            yield _plain(f"    {label} loaded: {path}")


def _summary(report: Report) -> list[str]:
    rows = [[style(title, bold=True) for title in ("HOST", "GPU", "DRIVER", "ENVS", "VERDICT", "")]]
    for host in report.hosts:
        cards = Counter(gpu.name.removeprefix("NVIDIA ") for gpu in host.gpus)
        gpus = ", ".join(f"{n} x {name}" if n > 1 else name for name, n in cards.items())
        envs = ", ".join(f"{env.name} ({env.lock})" if env.lock else env.name for env in host.envs)
        code = EXIT_CODES[host.verdict]
        causes = worst_first(host.findings)
        cells = [_plain(cell) or "-" for cell in (host.host, gpus, host.driver, envs)]
        verdict = style(host.verdict, fg=COLOUR_OF_EXIT[code], bold=True)
        rows.append([*cells, verdict, causes[0].id if code and causes else ""])
    return table(rows)


def _next(report: Report) -> Iterator[str]:
    if report.log:
        yield f"Log: {report.log}"
    troubled = [host.host for host in report.hosts if EXIT_CODES[host.verdict]]
    if troubled:
        only = f", for these only: {shlex.join(troubled)}" if len(report.hosts) > 1 else ""
        yield f"Next: follow the fixes above, then run the same command again{only}"
    elif report.dry_run:
        yield "Nothing was changed."
    for host in report.hosts[:1] if not troubled and not report.dry_run else []:
        for env in filter(lambda env: env.activation, host.envs):
            yield f"Next, in a new shell: conda activate {shlex.quote(_plain(env.activation))}"


def _plain(text: str) -> str:
    """What a host said must not steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "", unstyle(text))
