"""Settings that have cured failing collectives. None cures all, and each costs some speed."""

from __future__ import annotations

from typing import Callable

CANDIDATES = {
    "NCCL_CUMEM_ENABLE": "0",
    "NCCL_CUMEM_HOST_ENABLE": "0",
    "NCCL_P2P_DISABLE": "1",
    "NCCL_SHM_DISABLE": "1",
    "NCCL_SOCKET_IFNAME": "lo",
}


def smallest_cure(passes: Callable[[dict[str, str]], bool]) -> dict[str, str] | None:
    """One setting if one is enough, or else a set from which none can be left out."""
    for name, value in CANDIDATES.items():
        if passes({name: value}):
            return {name: value}
    cure = dict(CANDIDATES)
    if not passes(cure):
        return None
    for name in CANDIDATES:
        fewer = {other: value for other, value in cure.items() if other != name}
        if len(fewer) > 1 and passes(fewer):
            cure = fewer
    return cure
