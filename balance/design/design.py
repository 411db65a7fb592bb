"""A game's values by path, with their provenance, and a record of which ones were read."""

import hashlib
import json
import re
from collections import ChainMap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fnmatch import translate
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from balance.design.editing import edited
from balance.design.errors import Faults, Lacking, bad_input, quote, suggest, unknown
from balance.design.own_stats import NUMBERS
from balance.design.provenance import UNRECORDED, Basis, Source
from balance.design.schema import as_id as as_id
from balance.design.stats import Stat, stat_of
from balance.design.validation import Schema

if TYPE_CHECKING:
    from balance.combat.system import System

EDIT = Source("edited", "an edit")
UNMODELLED = "unmodelled"
# A written game may work out a price from several resources.
PRICE = "price.formula"


@dataclass(frozen=True, eq=False, repr=False)
class Design:
    """Rules and roster as one flat table: `design["infantry.hits"]`, `design["combat.share"]`.

    Compute on `design.recording()` and its `basis()` tells what the result rests on.
    `absent` lists the game's own units that a replacement roster leaves out.
    """

    system: "System"
    schema: Schema
    set_id: str
    units: tuple[str, ...]
    rule_paths: tuple[str, ...]
    values: Mapping[str, Any]
    sources: Mapping[str, Source]
    absent: frozenset[str] = frozenset()
    _logs: tuple[dict[str, None], ...] = ()

    def __getitem__(self, path: str) -> Any:
        for log in self._logs:
            log[path] = None
        return self.values[path]

    def __contains__(self, path: str) -> bool:
        return path in self.values

    def get(self, path: str) -> Any:
        """The value of an optional rule, or None."""
        return self[path] if path in self.values else None

    def recording(self, *, alone: bool = False) -> "Design":
        """The same design with a fresh record of reads. Unless `alone`, outer records go on too."""
        return replace(self, _logs=({},) if alone else (*self._logs, {}))

    def read(self) -> Iterable[str]:
        """The paths read since `recording()`."""
        return self._logs[-1]

    def basis(self, paths: Iterable[str] | None = None) -> Basis:
        """What the given paths rest on; by default, those read since `recording()`."""
        reads = tuple(self.read() if paths is None else dict.fromkeys(paths))
        kinds = [(path, self.source(path).provenance) for path in reads]
        return Basis(
            reads,
            unmodelled=self.unmodelled(path.partition(".")[0] for path in reads),
            assumed=tuple(path for path, kind in kinds if kind == "assumed"),
            edited=tuple(path for path, kind in kinds if kind == "edited"),
        )

    def unmodelled(self, owners: Iterable[str]) -> tuple[str, ...]:
        """What the game does and the odds leave out, for some units and sections of the rules."""
        if UNMODELLED not in self.schema.fields:
            return ()
        return tuple(
            f"{self.values.get(f'{owner}.name', 'The game')}: {what}"
            for owner in dict.fromkeys(owners)
            for what in self.values.get(f"{owner}.{UNMODELLED}", ())
        )

    def source(self, path: str) -> Source:
        return self.sources.get(path, UNRECORDED)

    def name(self, unit: str) -> str:
        """A unit's display name. No result rests on it, so the read is not recorded."""
        return str(self.values[f"{unit}.name"])

    @cached_property
    def stats(self) -> Mapping[str, Stat]:
        """The numbers on a unit that a designer tunes: the system's, and then the game's own."""
        stats = dict(self.system.stats)
        for group, fields in self.system.sheet.groups.items():
            if len(used := [field for field in fields if field not in self.unused]) == 1:
                stats[used[0]] = replace(stats[used[0]], label=group)
        for name, own in self.schema.own.items():
            if own.kind in NUMBERS:
                column = [self.values[f"{unit}.{name}"] for unit in self.units]
                says, step = self.values[f"stats.{name}.says"], f"stats.{name}.step"
                stats[name] = stat_of(own, says, column, self.values.get(step))
        # A price comes first, as it does among a system's own stats.
        cost = self.system.cost_stat
        return {cost: stats[cost], **stats} if cost in self.schema.own and cost in stats else stats

    @cached_property
    def unused(self) -> frozenset[str]:
        """The system's stats and rules that are nothing to a game from a designer's own table."""
        return self.system.sheet.unused(self) if self.schema.is_open else frozenset()

    @property
    def shown_stats(self) -> Mapping[str, Stat]:
        return {name: stat for name, stat in self.stats.items() if name not in self.unused}

    @cached_property
    def _tables(self) -> Mapping[str, Iterable[str]]:
        return _tables_in(self.rule_paths)

    @cached_property
    def _spellings(self) -> Mapping[str, str]:
        return _spellings_of(tuple((unit, self.name(unit)) for unit in self.units))

    def tables(self, section: str) -> tuple[str, ...]:
        """The names of the tables under a section or table of the rules, in the rules' order."""
        return tuple(self._tables.get(section, ()))

    def system_field(self, unit: str, name: str) -> Any:
        """A field such as `domain`, unrecorded. A game's own stat of that name is not it."""
        return None if name in self.schema.own else self.values.get(f"{unit}.{name}")

    @property
    def has_prices(self) -> bool:
        cost = self.system.cost_stat
        return cost is None or cost in self.schema.fields or PRICE in self.values

    def find_unit(self, text: str) -> str | None:
        if f"{text}.id" in self.values:
            return text
        return self._spellings.get(f" {text.strip()}") or self._spellings.get(as_id(text))

    def unit(self, text: str) -> str:
        """The id of a unit given by id or by name, in any case."""
        if unit := self.find_unit(text):
            return unit
        if as_id(text) in self.absent:
            raise Lacking(f"This roster has no unit {quote(text)}.")
        raise unknown("unit", text, self.units)

    def unknown_units(self, mentions: Iterable[tuple[str, str]]) -> Faults:
        """A fault for each pair of a place and an id that is not one of the game's units."""
        faults, known = Faults(), {*self.units, *self.absent}
        for place, unit in mentions:
            if unit not in known:
                with faults.at(place):
                    raise unknown("unit", unit, self.units)
        return faults

    def path(self, text: str) -> str:
        """The path that the user means, however they case it or name the unit."""
        if text in self.values:
            return text
        wanted = text.strip().casefold()
        if rule := next((p for p in self.rule_paths if p.casefold() == wanted), None):
            return rule
        head, _, rest = text.strip().partition(".")
        if self.find_unit(head) or as_id(head) in self.absent:
            unit = self.unit(head)
            for name, place in self.schema.fields.items():
                if rest.casefold() in (name.casefold(), ".".join(place).casefold()):
                    return f"{unit}.{name}"
            for name, words in self.system.sheet.spellings.items():
                if name in self.schema.fields and rest.casefold() in words[:3]:
                    return f"{unit}.{name}"
            group = self.system.sheet.groups.get(rest.casefold(), ())
            if len(used := [name for name in group if name not in self.unused]) == 1:
                return f"{unit}.{used[0]}"
            paths = [f"{unit}.{name}" for name in self.schema.fields]
            near = suggest(rest, self.schema.fields) if rest else f"Try {quote(paths[-1])}."
            if rest.isidentifier() and not near.startswith("Did"):
                near += f" To add a stat, give stats.{rest}.says too."
            raise bad_input("", f"no path {quote(text)}", near)
        if rest in self.schema.fields:
            raise unknown("path", text, (f"{unit}.{rest}" for unit in self.units))
        word = wanted.rpartition(".")[2]
        inside = [path for path in self.rule_paths if word in path.casefold().split(".")]
        raise unknown("path", text, inside or self.rule_paths)

    def paths(self, *patterns: str) -> tuple[str, ...]:
        """The paths that match any pattern: a path, unit, section or glob such as "*.hits"."""
        found: dict[str, None] = {}
        for pattern in patterns:
            glob = (self.find_unit(pattern) or pattern).casefold()
            match = re.compile(f"{translate(glob)}|{translate(glob + '.*')}").match
            matches = [path for path in self.values if match(path.casefold())]
            found |= dict.fromkeys(matches or [self.path(pattern)])
        return tuple(found)

    def trying(self, changes: Mapping[str, Any]) -> "Design":
        """The design with some values swapped and nothing checked: for searches, not users."""
        # A copy is quicker to read, but too slow to make for a very large roster.
        small = len(self.values) < 20_000
        layers: list[Any] = [changes, self.values]
        return replace(self, values={**self.values, **changes} if small else ChainMap(*layers))

    def edit(self, changes: Mapping[str, Any], source: Source = EDIT) -> "Design":
        """A checked copy. Text is read as the type that the path holds, so "7" sets 7.

        Giving `tank.id` the value "tank" adds a unit, and giving `stats.speed.says` adds a stat.
        """
        return edited(self, changes, source)

    def vet(self) -> None:
        """Raise BadInput if the system or a mechanic finds a name that the game lacks."""
        self.system.vet(self)
        for rules in self.schema.features.parts("rules"):
            rules.SECTIONS.vet(self)

    def record(self, unit: str) -> dict[str, Any]:
        """One unit as its roster file would hold it."""
        return self.schema.record({f: self.values[f"{unit}.{f}"] for f in self.schema.fields})

    def content_hash(self) -> str:
        """A SHA-256 of the unit definitions that no order of units, keys or flags can change."""
        units = []
        for unit in sorted(self.units):
            fields = {field: self.values[f"{unit}.{field}"] for field in self.schema.fields}
            ordered = {f: sorted(v) if isinstance(v, tuple) else v for f, v in fields.items()}
            blank = [name for name in self.system.sheet.newer if not fields[name]]
            record = self.schema.record(ordered)
            units.append({name: value for name, value in record.items() if name not in blank})
        text = json.dumps(units, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        return hashlib.sha256(text.encode()).hexdigest()


@lru_cache(maxsize=16)
def _tables_in(rule_paths: tuple[str, ...]) -> dict[str, dict[str, None]]:
    tables: dict[str, dict[str, None]] = {}
    for parts in (path.split(".") for path in rule_paths):
        for depth in range(1, len(parts) - 1):
            tables.setdefault(".".join(parts[:depth]), {})[parts[depth]] = None
    return tables


@lru_cache(maxsize=16)
def _spellings_of(names: tuple[tuple[str, str], ...]) -> dict[str, str]:
    by_name = {as_id(name): unit for unit, name in reversed(names)}
    by_id = {as_id(unit): unit for unit, _ in names}
    # Two names may differ only in case, and then the one typed exactly is meant.
    return by_name | by_id | {f" {name}": unit for unit, name in reversed(names)}
