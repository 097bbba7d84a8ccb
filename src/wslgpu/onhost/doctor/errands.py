"""Programs that run while we look at something else. Any of them may be missing, hang or crash."""

from __future__ import annotations

import contextlib
import ctypes
import os
import signal
import subprocess
import time
from typing import Mapping


class Errand:
    def __init__(
        self, *command: str, env: Mapping[str, str] | None = None, seconds: float = 10
    ) -> None:
        self.code: int | None = None  # stays None unless the program ends by itself
        self._deadline = time.monotonic() + seconds
        # In memory, since the disk may be full. Not a pipe, which a daemon would hold open.
        # Conda's Python has no os.memfd_create.
        self._output = os.fdopen(ctypes.CDLL(None).memfd_create(b"output", 0), "rb")
        self._process = None
        with contextlib.suppress(OSError):
            self._process = subprocess.Popen(
                command,
                env=env,
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=self._output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )

    def output(self) -> str:
        """Waits for the program. Call it once."""
        if self._process:
            try:
                self.code = self._process.wait(max(0, self._deadline - time.monotonic()))
            except subprocess.TimeoutExpired:
                os.killpg(self._process.pid, signal.SIGKILL)
        with self._output:
            self._output.seek(0)
            return self._output.read().decode("utf-8", "surrogateescape")
