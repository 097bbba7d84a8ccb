"""The options and the ending that the commands share."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

if TYPE_CHECKING:
    from wslgpu.report.model import Report
    from wslgpu.run.fleet import Fleet

hosts = click.argument("hosts", nargs=-1, metavar="[HOST]...")
lab = click.option("-f", "--file", "lab", metavar="LAB", help="The lab file. [default: ./lab.yaml]")


def output(command: Callable[..., Any]) -> Callable[..., Any]:
    as_json = click.option("--json", "as_json", is_flag=True, help="Print only JSON on stdout.")
    return as_json(
        click.option("-y", "--yes", is_flag=True, help="Do not ask to confirm.")(command)
    )


def name_or_prefix(env: str) -> str:
    """A relative path starts from here, and not from wherever a host's shell starts."""
    is_relative = env.startswith(".") or ("/" in env and not env.startswith(("/", "~")))
    return Path(env).resolve().as_posix() if is_relative else env


def open_fleet(lab: str | None, names: Sequence[str]) -> Fleet:
    from gevent import monkey

    monkey.patch_all()
    from wslgpu.run.fleet import Fleet

    return Fleet(lab, names)


def finish(report: Report, as_json: bool) -> NoReturn:
    from wslgpu.onhost.boot import to_json
    from wslgpu.report import text

    click.echo(to_json(report, indent=1) if as_json else text.render(report))
    sys.exit(report.exit_code)
