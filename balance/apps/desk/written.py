"""What a designer writes beside the numbers: scripts, and tables laid out as grids."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from balance.combat.system import Scriptable
from balance.design.design import Design

_SCRIPTS = ("combat.opening", "combat.round")


class TableGrid(NamedTuple):
    """Each row is its label and a path for each column, or one path that serves them all."""

    name: str
    columns: list[str]
    rows: list[tuple[str, list[str]]]


def scripts(design: Design) -> Mapping[str, str]:
    """The path of each script that the game may have, with what is played while it has none."""
    return design.system.unwritten if isinstance(design.system, Scriptable) else {}


def table_grids(design: Design) -> list[TableGrid]:
    """The last key of an entry picks its column. A cell may have a path that the game lacks."""
    tables = defaultdict(list)
    for path in design.rule_paths:
        if path.startswith("tables."):
            _, name, *keys = path.split(".")
            tables[name].append(tuple(keys))
    return [_grid(name, entries) for name, entries in tables.items()]


def _grid(name: str, entries: list[tuple[str, ...]]) -> TableGrid:
    depth = max(map(len, entries))
    columns = list(dict.fromkeys(keys[-1] for keys in entries if len(keys) == depth))
    rows = {}
    for keys in entries:
        if len(keys) == depth > 1:
            rows[keys[:-1]] = [(*keys[:-1], column) for column in columns]
        else:
            rows[keys] = [keys]
    return TableGrid(
        name,
        columns if depth > 1 else [],
        [
            (" ".join(label), [".".join(("tables", name, *keys)) for keys in cells])
            for label, cells in rows.items()
        ],
    )


def without(design: Design, path: str) -> Design:
    """Takes back a script or an entry that was added."""
    return replace(
        design,
        rule_paths=tuple(rule for rule in design.rule_paths if rule != path),
        values={key: value for key, value in design.values.items() if key != path},
        sources={key: source for key, source in design.sources.items() if key != path},
    )


def same_rule(first: Design, second: Design) -> bool:
    """An answer has not read a script or an entry that was not there, yet it rests on that."""
    return first.rule_paths == second.rule_paths and all(
        first.values.get(path) == second.values.get(path) for path in _SCRIPTS
    )
