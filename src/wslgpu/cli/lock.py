from __future__ import annotations

import sys

import click

from wslgpu.cli import common


@click.command()
@common.lab
@click.option("--upgrade", is_flag=True, help="Move every env to the newest versions allowed.")
@common.output
def lock(lab: str | None, upgrade: bool, as_json: bool, yes: bool) -> None:
    """Write every env's locks beside the lab file, for committing."""
    from wslgpu.config.spec import open_lab
    from wslgpu.diagnosis.findings import errors
    from wslgpu.locking.library import Library
    from wslgpu.onhost.boot import to_json
    from wslgpu.report import text
    from wslgpu.report.model import SCHEMA

    library = Library(open_lab(lab))
    stacks = library.lock_all(upgrade)
    findings = text.worst_first([found for stack in stacks for found in stack.findings])
    if as_json:
        envs = [
            {"name": s.name, "locks": {each.name: each.packages for each in s.locks}}
            for s in stacks
        ]
        click.echo(to_json({"schema": SCHEMA, "findings": findings, "envs": envs}, indent=1))
    else:
        for found in findings:
            click.echo("\n".join(text.describe(found, [])) + "\n")
        for stack in stacks:
            click.echo(
                f"{stack.name}: {', '.join(each.name for each in stack.locks) or 'not locked'}"
            )
        if any(stack.locks for stack in stacks):
            click.echo(f"The locks are in {library.path}. Commit it with the lab file.")
    sys.exit(1 if errors(findings) else 0)
