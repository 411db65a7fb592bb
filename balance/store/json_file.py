"""A JSON file that can say on which line each value sits."""

import json
import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any

from balance.design.errors import bad_input
from balance.design.schema import Location
from balance.store.text import display, lookalike, read_text

_STRING = r'"(?:[^"\\]|\\.)*"'
_TOKEN = re.compile(_STRING + r'|[{}\[\],\n]|[^\s"{}\[\],:]+')


@dataclass(frozen=True)
class JsonFile:
    place: str
    text: str
    value: Any
    has_repeats: bool

    def line(self, location: Location) -> int:
        """The line of a value, or of the nearest thing around it if it is missing."""
        lines = self._scan[0]
        return next(
            lines[location[:n]] for n in range(len(location), -1, -1) if location[:n] in lines
        )

    def repeats(self) -> list[tuple[Location, int]]:
        """Each key that its object already had, with its line."""
        return self._scan[1] if self.has_repeats else []

    @cached_property
    def _scan(self) -> tuple[dict[Location, int], list[tuple[Location, int]]]:
        """Walk text that is already known to be valid JSON."""
        lines: dict[Location, int] = {}
        repeats = []
        path: list[str | int] = []
        keys: list[set[str] | None] = []
        line, expects_key = 1, False
        for token in _TOKEN.findall(self.text):
            if token == "\n":
                line += 1
            elif token in "}]":
                del path[-1], keys[-1]
                expects_key = False
            elif token == ",":
                expects_key = keys[-1] is not None
                path[-1] = "" if expects_key else int(path[-1]) + 1
            elif expects_key and (seen := keys[-1]) is not None:
                path[-1] = key = json.loads(token)
                if key in seen:
                    repeats.append((tuple(path), line))
                seen.add(key)
                lines[tuple(path)], expects_key = line, False
            else:
                lines.setdefault(tuple(path), line)
                if token in "{[":
                    expects_key = token == "{"
                    path.append("" if expects_key else 0)
                    keys.append(set() if expects_key else None)
        return lines, repeats


def without_comments(text: str) -> str:
    """JSON as editors allow it, with its comments and trailing commas blanked where they stand.

    >>> without_comments('["//a", /* b */ 1,]')
    '["//a",         1 ]'
    """

    def blank(found: re.Match[str]) -> str:
        return found[0] if found[0].startswith('"') else re.sub(r"[^\n]", " ", found[0])

    text = re.sub(rf"{_STRING}|//.*|/\*(?s:.*?)(?:\*/|\Z)", blank, text)
    return re.sub(rf"{_STRING}|,(?=\s*[\]}}])", blank, text)


def read_json(path: Path) -> JsonFile:
    return parse_json(read_text(path), display(path))


def parse_json(text: str, place: str) -> JsonFile:
    repeated = []

    def as_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = dict(pairs)
        if len(found) < len(pairs):
            repeated.append(True)
        return found

    try:
        value = json.loads(text, object_pairs_hook=as_object, parse_float=Decimal)
    except json.JSONDecodeError as error:
        where = f"{place}, line {error.lineno}, column {error.colno}"
        hint = "Look for a missing or extra comma, quote or bracket; JSON has no comments."
        hint = lookalike(text, error.lineno) or hint
        cause = error.msg[:1].lower() + error.msg[1:].removesuffix(" at")
        raise bad_input(where, f"not valid JSON: {cause}", hint) from None
    except (ValueError, RecursionError):
        cause = "it nests too deeply or holds a number thousands of digits long"
        raise bad_input(place, cause, "Check that it is the right file.") from None
    return JsonFile(place, text, value, bool(repeated))
