"""The values that a designer adds to the rules for a script to read: tables, state and others."""

import re
from collections.abc import Mapping
from decimal import Decimal
from math import isfinite
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from balance.design.errors import at, quote
from balance.design.own_stats import MOST, as_float
from balance.design.schema import Identifier, bad_value, shown

MOST_LEVELS = 6


def from_percent(text: str) -> int | float | None:
    """None unless it is a percentage.

    >>> from_percent("70%"), from_percent("-12.5 %"), from_percent("100%"), from_percent("half")
    (0.7, -0.125, 1, None)
    """
    if not (match := re.fullmatch(r"([-+]?[0-9]{1,9}(?:\.[0-9]{1,9})?) ?%", text.strip())):
        return None
    share = Decimal(match[1]) / 100
    return int(share) if share == int(share) else float(share)


def own_value(value: Any) -> Any:
    """A number, a percentage, a word, true or false, or a list of those."""
    if isinstance(value, list | tuple) and not any(isinstance(v, list | tuple) for v in value):
        return [own_value(item) for item in value]
    value = as_float(value)
    if isinstance(value, str):
        if not value.isprintable() or len(value) > 500:
            raise bad_value(f"{quote(value)} is not one short line", "Shorten it.")
        share = from_percent(value)
        return value if share is None else share
    if not isinstance(value, int | float):
        raise bad_value(f"{shown(value)} cannot be a value", "Write a number or a word.")
    if abs(value) > MOST or not isfinite(value):
        raise bad_value(f"{shown(value)} is out of range", f"Keep within {MOST:,} of 0.")
    return value


def own_values(table: Mapping[str, Any], levels: int = MOST_LEVELS) -> dict[str, Any]:
    """A table's checked entries, without any that a variant has unset."""
    found = {}
    for key, value in table.items():
        with at(quote(key)[1:-1]):
            if "." in key or not key.strip() or not key.isprintable():
                raise bad_value("it cannot be a key", "Use a word or a whole number.")
            if isinstance(value, Mapping) and not levels:
                raise bad_value(f"it is over {MOST_LEVELS} levels deep", "Split the table.")
            if isinstance(value, Mapping):
                found[key] = own_values(value, levels - 1)
            elif value is not None:
                found[key] = own_value(value)
    return found


def _table(table: Any) -> Any:
    return own_values(table) if isinstance(table, Mapping) else table


def _state(table: Any) -> Any:
    if not isinstance(table, Mapping):
        return table
    for name, start in table.items():
        with at(quote(name)[1:-1]):
            if name in ("hp", "hits", "id", "name"):
                raise bad_value("every unit has that already", "Rename it.")
            if start is not None and not isinstance(start, int):
                cause = f"{shown(start)} cannot be a starting value"
                raise bad_value(cause, "Write a whole number, true or false.")
    return own_values(table)


def _script(text: str) -> str:
    if text.strip():
        from balance.design.script import parse  # Most games have no script, and start sooner.

        parse(text)
    return text


ScriptText = Annotated[str, AfterValidator(_script)]
Tables = Annotated[
    dict[Identifier, Annotated[dict[str, Any], BeforeValidator(_table)]],
    Field(default_factory=dict),
]
State = Annotated[dict[Identifier, Any], BeforeValidator(_state), Field(default_factory=dict)]
