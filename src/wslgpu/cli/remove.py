from __future__ import annotations

from dataclasses import replace

import click

from wslgpu.cli import common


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
        common.confirm(f"Remove {env}?", "remove the env")
    report = fleet.visit(lambda v: removing.remove(v, prefixes[v.host.name]), only=prefixes)
    common.finish(report, as_json)
