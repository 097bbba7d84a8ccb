"""Hosts to measure on, and the timing."""

import contextlib
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.hosts import images, wsl
from tests.hosts.controller import Controller
from tests.hosts.host import HOME, Host

PREFIX = f"{HOME}/conda/envs/gym"


class Bench:
    def __init__(self, folder, stack):
        self.folder, self._stack, self._numbers = folder, stack, itertools.count()
        self.cache = Path(os.environ.get("WSLGPU_TEST_CACHE", folder))
        self.controller = Controller(folder / "controller", self.cache)
        subprocess.run(
            ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / "key"], check=True
        )

    def host(self, on_wsl=True, **options):
        """A bare Debian 13."""
        place = self.folder / str(next(self._numbers))
        host = Host(images.build(13, self.cache), place, self.folder / "key", **options)
        self._stack.callback(host.stop)
        if on_wsl:
            wsl.disguise(host)
        return host


def main(*benchmarks):
    """Runs those that the command line names, or all."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    by_name = {benchmark.__name__: benchmark for benchmark in benchmarks}
    for name in sys.argv[1:] or by_name:
        with contextlib.ExitStack() as stack:
            folder = stack.enter_context(tempfile.TemporaryDirectory(dir="/var/tmp"))
            # The controller prints each result.
            stack.enter_context(contextlib.redirect_stdout(None))
            by_name[name](Bench(Path(folder), stack))


def show(text):
    print(text, file=sys.__stdout__, flush=True)


def compare(title, rounds, contestants, prepare=lambda: None):
    """Takes turns, and prints each median as a multiple of the first's.

    A contestant may return a float: the seconds not to count.
    """
    seconds = {name: [] for name in contestants}
    for _ in range(rounds):
        for name, work in contestants.items():
            prepare()
            began = time.perf_counter()
            excluded = work()
            seconds[name].append(
                time.perf_counter() - began - (excluded if type(excluded) is float else 0)
            )
    medians = {name: statistics.median(times) for name, times in seconds.items()}
    report = [f"{title}, median of {rounds}"]
    for name, median in medians.items():
        spread = f"{min(seconds[name]):.2f} to {max(seconds[name]):.2f}"
        report.append(
            f"  {name:34}{median:7.2f} s  {median / next(iter(medians.values())):5.2f}x  ({spread})"
        )
    show("\n".join(report))


def succeeded(result):
    assert result.code == 0, result
    return result
