"""The notation in which the catalogue quotes messages.

    <a|b>      either
    *          any part of one word
    ...        a sentence or two
    $          the word or the number ends here
    {name}     a number or a version, to be read
    {name...}  the words that come next, to be read

Case does not matter, and a space stands for any white space or none, so neither do line breaks.
"""

from __future__ import annotations

import itertools
import re
from dataclasses import dataclass
from functools import cached_property

NOTATION = re.compile(r"(\{\w+(?:\.\.\.)?\}| ?\.\.\. ?|[*$]| +)")
MEANINGS = {
    "*": r"\S{0,120}?",
    "...": r".{0,300}?",
    "$": r"(?:(?<=\d)(?!\d)|(?<!\d)(?![a-z]))",
    "": r"\s{0,200}",
}
NUMBER = r"(?:sm_)?\d+(?:\.\d+)*"


@dataclass(frozen=True)
class Wording:
    """A phrase with one choice made at each `<a|b>`."""

    text: str

    @cached_property
    def words(self) -> list[bytes]:
        """Runs of letters that any text it matches must hold, the longest and so rarest first."""
        literal = " ".join(NOTATION.split(self.text)[::2])
        return sorted(re.findall(rb"[a-z]+", literal.encode()), key=len, reverse=True)

    @cached_property
    def pattern(self) -> re.Pattern[bytes]:
        parts = NOTATION.split(self.text)
        parts[::2] = map(re.escape, parts[::2])
        parts[1::2] = map(_meaning, parts[1::2])
        return re.compile("".join(parts).encode(), re.DOTALL)


def wordings(phrase: str) -> list[Wording]:
    parts = re.split(r"<([^<>]*\|[^<>]*)>", phrase.lower())
    choices = [part.split("|") if index % 2 else [part] for index, part in enumerate(parts)]
    return [Wording("".join(chosen)) for chosen in itertools.product(*choices)]


def _meaning(token: str) -> str:
    if not token.startswith("{"):
        return MEANINGS[token.strip()]
    return f"(?P<{token.strip('{.}')}>{'.{0,200}' if '...' in token else NUMBER})"
