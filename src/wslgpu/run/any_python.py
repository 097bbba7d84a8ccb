"""Calls for `doctor`, which may not install Python. Many containers have only conda's."""

from __future__ import annotations

from typing import Any, TypeVar

from pyinfra.api import Host, QuoteString, StringCommand

from wslgpu.onhost import boot
from wslgpu.remote import Call

R = TypeVar("R")
COMMAND = StringCommand(
    "for python in /usr/bin/python3 python3 /opt/conda/bin/python ~/*conda*/bin/python",
    '~/*forge*/bin/python; do "$python" -ISB -c "import ctypes; (_ := 3.8)" 2>/dev/null && break;',
    'done; "$python" -ISB -X utf8 -c',
    QuoteString(boot.STUB),
    "2>&1; true",
)


def make(host: Host, call: Call[R], **arguments: Any) -> R:
    return call.make(host, COMMAND, **arguments)
