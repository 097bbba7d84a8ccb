"""A user's file as text, and as YAML that remembers its lines."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import yaml

from wslgpu.errors import UsageError

Place = tuple[str | int, ...]  # the keys and indexes that lead to a value
MOST_BYTES, MOST_VALUES, DEEPEST = 4 << 20, 200_000, 30


def read_text(path: Path, most_bytes: int = MOST_BYTES) -> str:
    try:
        with path.open("rb") as stream:
            content = stream.read(most_bytes + 1)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}. Check the path.") from error
    if len(content) > most_bytes:
        raise UsageError(f"{path}: over {most_bytes >> 20} MiB. Is this the right file?")
    # What is pasted from a web page often has no-break spaces.
    return content.decode(json.detect_encoding(content), "replace").replace("\u00a0", " ")


class Document:
    """Every scalar stays text or None, so that 3.10 is not 3.1 and `no` is not False."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lines: dict[Place, int] = {(): 1}
        text = read_text(path)
        try:
            root = yaml.compose(text, yaml.SafeLoader)
            self.content = self._plain(root, ()) if root else None
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            remedy = "Indent with spaces" if "'\\t'" in str(error) else "Check the YAML here"
            raise UsageError(f"{path}:{line}: {error.problem}. {remedy}.") from error
        except yaml.reader.ReaderError as error:
            line = text.count("\n", 0, error.position) + 1
            raise UsageError(f"{path}:{line}: {error.reason}. Save it as plain text.") from error
        except RecursionError as error:
            raise self.error((), f"nested over {DEEPEST} deep") from error

    def where(self, place: Place) -> str:
        while place not in self._lines:
            place = place[:-1]
        return f"{self.path}:{self._lines[place]}"

    def error(self, place: Place, message: str) -> UsageError:
        return UsageError(f"{self.where(place)}: {message}")

    def _plain(self, node: yaml.Node, place: Place) -> Any:
        self._lines.setdefault(place, node.start_mark.line + 1)
        if len(place) > DEEPEST or len(self._lines) > MOST_VALUES:
            raise self.error(place, f"nested over {DEEPEST} deep, or over {MOST_VALUES} values")
        if isinstance(node, yaml.SequenceNode):
            return [self._plain(item, (*place, n)) for n, item in enumerate(node.value)]
        if isinstance(node, yaml.ScalarNode):
            return None if node.tag.endswith(":null") else node.value
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self.error(place, "a key must be a name. Put it in quotes.")
            here = (*place, key.value)
            self._lines[here] = key.start_mark.line + 1
            if key.value in own:
                raise self.error(here, f"`{key.value}` appears twice. Keep one.")
            item = self._plain(value, here)
            if key.value != "<<":
                own[key.value] = item
                continue
            for base in item if isinstance(item, list) else [item]:
                if not isinstance(base, dict):
                    raise self.error(here, "`<<` takes a mapping.")
                merged = base | merged
        return merged | own
