from __future__ import annotations

import sys
from dataclasses import replace

import click

from wslgpu.cli import common
from wslgpu.errors import UsageError


@click.command()
@click.argument("env")
@common.hosts
@common.lab
@common.output
def remove(env: str, hosts: tuple[str, ...], lab: str | None, as_json: bool, yes: bool) -> None:
    """Remove an env that wslgpu made, after listing what you added to it."""
    fleet = common.open_fleet(lab, hosts)
    from wslgpu.report import text
    from wslgpu.run import removing
    from wslgpu.run.visit import Visit

    prefixes: dict[str, str] = {}

    def find(visit: Visit) -> None:
        if prefix := removing.find(visit, env):
            prefixes[visit.host.name] = prefix

    report = fleet.visit(find)
    if prefixes and not yes:
        click.echo(text.render(replace(report, dry_run=True)), err=True)
        if not sys.stdin.isatty():
            raise UsageError("there is no terminal to ask in. Add --yes to remove the env.")
        click.confirm(f"Remove {env}?", abort=True, err=True)
    report = fleet.visit(lambda v: removing.remove(v, prefixes[v.host.name]), only=prefixes)
    common.finish(report, as_json)
