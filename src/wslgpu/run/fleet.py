"""Connects to hosts through pyinfra's API, and lets each go at its own pace."""

from __future__ import annotations

import logging
import sys
from collections.abc import Callable, Container, Sequence
from pathlib import Path

import gevent
import pyinfra
from pyinfra.api import Config, Host, Inventory, State
from pyinfra.api.exceptions import PyinfraError
from pyinfra.connectors.local import LocalConnector
from pyinfra.context import ctx_config, ctx_host, ctx_inventory, ctx_state

from wslgpu.diagnosis.findings import finding
from wslgpu.errors import Problem, UsageError
from wslgpu.report.model import Report
from wslgpu.run import inventory
from wslgpu.run.progress import LiveProgress
from wslgpu.run.shared import Run
from wslgpu.run.visit import Visit

KEEPALIVE = 15  # seconds


class Fleet:
    """The process must be patched by gevent before this module is imported."""

    def __init__(self, lab: str | None, names: Sequence[str]) -> None:
        self.state = State()
        self.run = Run.of(self.state)
        self.run.log.collect(pyinfra.logger, logging.WARNING)
        if sys.stderr.isatty():
            self.run.progress = LiveProgress(self.run.downloads)
        self.library = self.run.library(lab)
        self.lab = self.library.lab
        try:
            self.hosts = Inventory((inventory.select(self.lab, names), {}))
        except PyinfraError as error:
            raise UsageError(f"{error}. Name a host, `user@name`, @local or @vagrant.") from error
        self.state.init(self.hosts, Config())
        self.state.is_executing = True  # so that each operation runs as it is called

    def visit(self, work: Callable[[Visit], object], only: Container[str] | None = None) -> Report:
        visits = [Visit(self.run, host) for host in self.hosts if only is None or host.name in only]
        with ctx_state.use(self.state), ctx_inventory.use(self.hosts):
            greenlets = [gevent.spawn(self._visit, visit, work) for visit in visits]
            try:
                for greenlet in gevent.iwait(greenlets):
                    if error := greenlet.get():
                        raise error
            finally:
                gevent.killall(greenlets)
                report = self.run.close()
        return report

    def _visit(self, visit: Visit, work: Callable[[Visit], object]) -> UsageError | None:
        try:
            with (
                ctx_config.use(self.state.config.copy()),
                ctx_host.use(visit.host),
                visit.contained(),
            ):
                self._connect(visit.host)
                work(visit)
        except UsageError as error:
            return error
        return None

    def _connect(self, host: Host) -> None:
        if host.connected:
            return
        try:
            if not isinstance(host.connector, LocalConnector):
                (Path.home() / ".ssh").mkdir(mode=0o700, exist_ok=True)  # for known_hosts
            host.connect(show_errors=False, raise_exceptions=True)
        except (PyinfraError, OSError) as error:
            raise Problem(finding("unreachable", str(error))) from error
        self.state.activate_host(host)
        if client := getattr(host.connector, "client", None):
            client.get_transport().set_keepalive(KEEPALIVE)
