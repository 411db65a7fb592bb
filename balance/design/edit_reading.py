"""Reading an edit: the value that it means, and whether its path may be a new one."""

import operator
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from typing import TYPE_CHECKING, Any, get_args

from balance.design.errors import bad_input, quote
from balance.design.stats import exact, held
from balance.design.tables import from_percent

if TYPE_CHECKING:
    from balance.design.design import Design

_DECLARED = ("stats", "flags", "conditions")
_ANY_KEYS = ("tables.", "combat.state.")


def same(first: Any, second: Any) -> bool:
    return type(first) is type(second) and bool(first == second)


def as_held(value: Any, current: Any) -> Any:
    """Convert what is unambiguous, and leave the rest for validation to name."""
    if isinstance(value, list | tuple):
        return tuple(value)
    if hasattr(value, "__index__") and not isinstance(value, bool):
        whole = operator.index(value)
        return str(whole) if isinstance(current, str) else whole
    if isinstance(value, Fraction | Decimal | float):
        return _decimal(value)
    if not isinstance(value, str) or isinstance(current, str):
        return value
    text = value.strip()
    if isinstance(current, tuple):
        items = filter(None, (part.strip(" \"'") for part in re.split("[,|]", text.strip("[]"))))
        return tuple(as_held(item, current[0] if current else "") for item in items)
    if re.fullmatch(r"[-+]?[0-9]{1,30}", text):
        return int(text)
    if re.fullmatch(r"[-+]?[0-9]{0,15}\.[0-9]{1,15}", text):
        return float(text)
    if (share := from_percent(text)) is not None:
        return share
    return {"true": True, "false": False, "null": None}.get(text.casefold(), value)


def _decimal(value: Fraction | Decimal | float) -> int | float:
    if not isinstance(value, Fraction):
        return float(value)
    if abs(value) > 1e15 or exact(held(value)) != value:
        cause = f"{quote(value)[1:-1]} cannot be written as a decimal"
        raise bad_input("", cause, "Round it, or do the division in the rule.")
    return held(value)


def is_new_rule(design: "Design", path: str, changes: Mapping[str, Any]) -> bool:
    """Whether a path that the game lacks is meant to be added. A typo must never add one."""
    table, _, key = path.rpartition(".")
    section, says = table.partition(".")[0], f"{table}.says"
    if says in changes and (section in _DECLARED or design.tables(section)):
        return True
    if section == "stats" and says in design:
        return True
    # A unit's line in a table of units, such as a terrain's.
    if f"{table.rpartition('.')[0]}.says" in design and f"{key}.id" in design:
        return True
    if any(rule.casefold() == path.casefold() for rule in design.rule_paths):
        return False
    if _is_left_out(design, path):
        return True
    if path.startswith(_ANY_KEYS):
        _vet_keys(design, path, changes)
        return True
    if table == "combat" and key in ("round", "opening"):
        return True
    is_for_scripts = table == "combat" or (section == "conditions" and says in design)
    scripts = (changes.get(p, design.values.get(p)) for p in ("combat.round", "combat.opening"))
    read = re.compile(rf"(?:combat|conditions\S*)\.{re.escape(key)}\b")
    return is_for_scripts and any(read.search(str(script)) for script in scripts)


def _is_left_out(design: "Design", path: str) -> bool:
    """Whether it is an optional key of an entry that the game has, as `ladder.foundry.flat` is."""
    section, _, rest = path.partition(".")
    entry, _, key = rest.partition(".")
    field = design.schema.rules.model_fields.get(section)
    if field is None or entry not in design.tables(section):
        return False
    return any(key in getattr(model, "model_fields", ()) for model in get_args(field.annotation))


def _vet_keys(design: "Design", path: str, changes: Mapping[str, Any]) -> None:
    """Refuse a key that is nearly one that the table has, unless the game uses that very word."""
    parts = path.split(".")
    for depth, key in enumerate(parts[1:], 1):
        table = ".".join(parts[:depth])
        if table in design.rule_paths:
            raise bad_input(path, f"{table} is a value, not a table", "Set that instead.")
        inside = [rule for rule in design.rule_paths if rule.startswith(f"{table}.")]
        keys = dict.fromkeys(rule.split(".")[depth] for rule in inside)
        if key in keys or key == "default" or key.lstrip("-").isdigit():
            continue
        near = get_close_matches(key, keys, n=1, cutoff=0.75)
        if near and key not in set(_words(design, changes)):
            cause = f"{table} has no key {quote(key)}, and nothing in the game uses that word"
            raise bad_input(path, cause, f"Did you mean {quote(near[0])}?")
    if below := next((rule for rule in design.rule_paths if rule.startswith(f"{path}.")), None):
        raise bad_input(path, "it is a table, not a value", f"Set an entry, such as {below}.")


def _words(design: "Design", changes: Mapping[str, Any]) -> Iterator[str]:
    """All that a script could look up: ids, stats, conditions, and the words in any value."""
    yield from (*design.schema.fields, *design.tables("conditions"))
    for value in (*design.values.values(), *changes.values()):
        for text in value if isinstance(value, list | tuple) else [value]:
            if isinstance(text, str):
                yield from (text, *re.findall(r"\w+", text))
