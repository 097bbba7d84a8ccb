"""Finds where a log of any size first says each of some phrases."""

from __future__ import annotations

import re
import string
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import BinaryIO

from wslgpu.diagnosis.logs.phrases import Wording, wordings

BLOCK = 1 << 20
OVERLAP = 8 << 10  # more than any phrase spans
MARGIN = 160  # how much of a long line is quoted on each side of a phrase
COLOUR = re.compile(rb"\x1b\[[0-9;?]*[A-Za-z]")
# Every phrase is ASCII, which UTF-16 spells the same but for these bytes. WSL mixes the two in
# one stream, so no one codec would do.
PADDING = b"\0\xfe\xff"
ONLY_LETTERS = bytes(byte if chr(byte) in string.ascii_lowercase else 32 for byte in range(256))


@dataclass(frozen=True)
class Sighting:
    place: tuple[int, int]  # to order by
    line: str
    values: dict[str, str]


@dataclass(frozen=True)
class Scan:
    sightings: dict[str, Sighting]  # by phrase
    end: str  # the last lines


def scan(log: BinaryIO, phrases: Iterable[str]) -> Scan:
    unseen = {phrase: wordings(phrase) for phrase in phrases}
    sightings, block = {}, b""
    for number, block in enumerate(_blocks(log)):
        for phrase, match in list(_matches(block.lower(), unseen)):
            values = {name: _text(value) for name, value in match.groupdict().items()}
            sightings[phrase] = Sighting((number, match.start()), _quote(block, match), values)
            del unseen[phrase]
    return Scan(sightings, _text(block[-OVERLAP:]))


def _blocks(log: BinaryIO) -> Iterator[bytes]:
    block = b""
    while fresh := log.read(BLOCK):
        block = COLOUR.sub(b"", block[-OVERLAP:] + fresh.translate(None, PADDING))
        yield block.replace(b"\r", b"\n")


def _matches(
    text: bytes, phrases: dict[str, list[Wording]]
) -> Iterator[tuple[str, re.Match[bytes]]]:
    """A megabyte of log has few different words, and they rule out nearly every pattern."""
    vocabulary = b" ".join(set(text.translate(ONLY_LETTERS).split()))
    has = cache(vocabulary.__contains__)
    for phrase, choices in phrases.items():
        possible = (each.pattern.search(text) for each in choices if all(map(has, each.words)))
        if first := min(filter(None, possible), key=lambda match: match.start(), default=None):
            yield phrase, first


def _quote(block: bytes, match: re.Match[bytes]) -> str:
    """Whole words only: half of an address could hide from the search for credentials."""
    start, end = match.span()
    before, after = block[max(0, start - MARGIN) : start], block[end : end + MARGIN]
    if len(before) == MARGIN and b"\n" not in before:
        before = before.partition(b" ")[2]
    if len(after) == MARGIN and b"\n" not in after:
        after = after.rpartition(b" ")[0]
    quoted = before.rpartition(b"\n")[2] + block[start:end] + after.partition(b"\n")[0]
    return " ".join(_text(quoted).split())


def _text(data: bytes) -> str:
    return data.decode(errors="ignore")
