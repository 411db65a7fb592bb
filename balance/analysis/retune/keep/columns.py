"""What a repair may move, in columns: a stat of every unit, or one key of every rule table."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import combinations
from math import inf, log10
from statistics import median
from typing import Any, Literal, NamedTuple

import numpy as np

from balance.analysis.retune.keep.fitting import Array, FittedFights
from balance.analysis.retune.moves import Value
from balance.combat.system import FixedRules
from balance.combat.tunable import scale_of
from balance.design.design import Design
from balance.design.dimensions import InUnitsOf, dimensions
from balance.design.stats import finest_place, held, is_number

Kind = Literal["stat", "detail", "modifier"]
# A number under [combat] that this share of the fights read is the rule itself.
_NEARLY_ALL = 0.9
_MOST_FOR_PAIRS, _MOST_TOGETHER = 5, 7


@dataclass(frozen=True, eq=False)
class StatColumn:
    """`name` is a glob of its paths. Zeros are in neither `values` nor `held`, and stay zero.

    A "detail" is a unit's number that is not one of its system's stats. `held` paths are locked.
    """

    name: str
    kind: Kind
    values: Mapping[str, Value]
    held: tuple[str, ...]
    step: Value
    least: float
    most: float
    has_zeros: bool = False
    is_hits: bool = False
    followers: tuple["Follower", ...] = ()

    @cached_property
    def array(self) -> Array:
        return np.array(list(self.values.values()), float)

    @property
    def is_share(self) -> bool:
        """A chance or a share, which moves on another scale than a strength, even one of 1.5."""
        return self.step < 1 and self.most <= 1

    @cached_property
    def neutral(self) -> int | None:
        """For multipliers, the value that changes nothing: 1,000 if they are per mille."""
        if self.kind != "modifier" or self.array.min() < 0:
            return None
        power = round(log10(median(self.array)))
        is_scale = power in (2, 3) or (power == 0 and self.step < 1)
        # What cannot pass its whole is a share of something, not a multiplier.
        return int(10**power) if is_scale and self.most > 10**power else None

    def snapped(self, raw: Array) -> Array:
        """The nearest legal values to `raw`, none of which reaches or crosses zero."""
        sign = np.sign(self.array)
        steps = np.maximum(1, np.floor(sign * raw / self.step + 0.5 + 1e-9))
        return np.clip(sign * steps * self.step, self.least, self.most)

    def typed(self, number: float) -> Value:
        return round(number) if isinstance(self.step, int) else round(float(number), 12)

    def changes(self, numbers: Iterable[float]) -> dict[str, Value]:
        new = zip(self.values, map(self.typed, numbers), strict=True)
        return {path: value for path, value in new if value != self.values[path]}


class Follower(NamedTuple):
    """Values in another column's units. `base` is what they are added to, if anything."""

    column: StatColumn
    mark: InUnitsOf
    base: Value


Group = tuple[StatColumn, ...]


def column_name(design: Design, path: str) -> str:
    """A glob of the paths that play the same part as this one, such as "conditions.*.defence"."""
    first, *middle, last = path.split(".")
    if f"{first}.id" in design and path not in design.rule_paths:
        return ".".join(("*", *middle, last))
    if first == "tables":
        return f"tables.{middle[0]}.*"
    if middle and f"{last}.id" in design:
        return f"{first}.*.{middle[-1]}.*"
    return f"{first}.*.{last}" if middle else path


def paths_by_column(design: Design) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path, value in design.values.items():
        if is_number(value):
            found.setdefault(column_name(design, path), []).append(path)
    return found


def make_column(
    design: Design, name: str, paths: Sequence[str], locked: Collection[str]
) -> StatColumn | None:
    nonzero = [path for path in paths if design.values[path]]
    values = {path: design.values[path] for path in nonzero if path not in locked}
    if not values:
        return None
    kind: Kind = "modifier"
    if name.startswith("*."):
        kind = "stat" if name[2:] in design.stats else "detail"
    scale = scale_of(design, nonzero[0])
    step = _step(held(scale.step), [design.values[path] for path in nonzero])
    least = -inf if scale.least is None else scale.value(scale.least)
    most = inf if scale.most is None else scale.value(scale.most)
    if step < 1 and all(abs(design.values[path]) <= 1 for path in nonzero):
        most = min(most, 1)  # These are chances or shares.
    kept = tuple(path for path in nonzero if path in locked)
    has_zeros, is_hits = len(nonzero) < len(paths), name == f"*.{design.system.hits_stat}"
    return StatColumn(name, kind, values, kept, step, least, most, has_zeros, is_hits)


def _step(own: Value, values: Sequence[Value]) -> Value:
    """The column's own step, but large numbers that are all round stay round.

    >>> _step(1, [1500, 1250]), _step(1, [10, 20]), _step(1, [2, 0.25])
    (10, 1, 0.01)
    """
    if own != 1 or any(value % 1 for value in values):
        return min(own, held(finest_place(values))) if own == 1 else own
    typical = median(map(abs, values))
    return next((n for n in (10, 5) if typical >= 20 * n and not any(v % n for v in values)), 1)


def movable_columns(
    fitting: FittedFights, chosen: Collection[str] | None, locked: Collection[str]
) -> list[StatColumn]:
    """The columns that the fights read. If paths are `chosen`, only those may move."""
    design, readers = fitting.design, fitting.readers()
    system = design.system
    fixed = [f"*.{system.cost_stat}", f"*.{system.tier_stat}"]
    fixed += system.fixed_rules if isinstance(system, FixedRules) else ()

    def is_the_rule(path: str) -> bool:
        everywhere = len(readers.get(path, ())) >= _NEARLY_ALL * len(fitting.rows)
        return path.startswith("combat.") and everywhere

    marks, found = dimensions(design), []
    followers: dict[str, list[Follower]] = {}
    for name, paths in paths_by_column(design).items():
        if (mark := marks.get(paths[0])) and not set(paths) & set(chosen or ()):
            if column := make_column(design, name, paths, locked):
                follower = Follower(column, mark, design.values.get(mark.added_to, 0))
                followers.setdefault(f"*.{mark.stat}", []).append(follower)
        elif readers.keys() & paths:
            if chosen is not None:
                kept = {path for path in paths if path not in chosen}
            else:
                kept = {p for p in paths if is_the_rule(p) or any(fnmatchcase(p, f) for f in fixed)}
            found.append(make_column(design, name, paths, kept.union(locked)))
    return [replace(c, followers=tuple(followers.get(c.name, ()))) for c in found if c]


def groups(design: Design, columns: Sequence[StatColumn], fitting: FittedFights) -> list[Group]:
    """The sets of columns that are worth trying to move by one curve."""
    return [group for group in dict.fromkeys(_groups(design, columns, fitting)) if group]


def _groups(
    design: Design, columns: Sequence[StatColumn], fitting: FittedFights
) -> Iterator[Group]:
    system = design.system
    yield from ((column,) for column in columns if column.kind != "detail")
    stats = [column for column in columns if column.kind == "stat"]
    attacks = {
        column_name(design, path)
        for fight in (row.fight for row in fitting.rows)
        if "." in (path := system.attack_path(design, *_leaders(fight), fight.when))
    }
    yield tuple(column for column in stats if column.name in attacks)
    yield from _families(design, stats)
    amounts = [column for column in stats if not column.is_share]
    if len(amounts) <= _MOST_TOGETHER:
        yield tuple(column for column in amounts if not column.is_hits)
        yield tuple(amounts)
    yield tuple(column for column in stats if column.is_share)
    if len(amounts) <= _MOST_FOR_PAIRS:
        yield from combinations(amounts, 2)
    for neutral in sorted({column.neutral or 0 for column in columns} - {0}):
        yield tuple(column for column in columns if column.neutral == neutral)


def _families(design: Design, stats: Sequence[StatColumn]) -> Iterator[Group]:
    """Columns that another column names, as a weapon's type names a resistance, or named alike."""
    texts = ((path, value) for path, value in design.values.items() if isinstance(value, str))
    words = {
        (path.partition(".")[2], text) for path, text in texts if path not in design.rule_paths
    }
    for field in sorted({field for field, _ in words}):
        yield tuple(column for column in stats if (field, column.name[2:]) in words)
    alike: dict[tuple[str, bool], list[StatColumn]] = {}
    for column in stats:
        alike.setdefault((column.name.partition("_")[0], column.is_share), []).append(column)
    yield from map(tuple, alike.values())


def _leaders(fight: Any) -> tuple[str, str]:
    return fight.attackers[0].unit, fight.defenders[0].unit
