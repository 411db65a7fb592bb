"""Validating units and rules, whether they come from a file or from an edit."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError, create_model

from balance.design.errors import Fault, bad_input
from balance.design.features import Features
from balance.design.own_stats import OwnRules, OwnStat, as_float, unit_model
from balance.design.schema import (
    Location,
    Record,
    Sections,
    UnitRule,
    explain,
    flatten,
    nest,
    validated,
)

if TYPE_CHECKING:
    from balance.combat.system import System

SCHEMA_RULE = "schema"


@dataclass(frozen=True)
class UnitFault:
    """A fault at `location` inside one unit's record, and the rule that it breaks."""

    location: Location
    fault: Fault
    rule: str


@dataclass(frozen=True)
class Schema:
    """The shape of one game's units and rules: its system's, with what its rules declare.

    In a roster that `is_open`, a unit may leave out most of the system's fields.
    """

    features: Features
    system_name: str
    own_stats: tuple[OwnStat, ...] = ()
    own_flags: tuple[str, ...] = ()
    is_open: bool = False

    def __reduce__(self) -> tuple[Any, ...]:
        # The models are classes made at run time, so the other side makes its own.
        parts = self.features, self.system_name, self.own_stats, self.own_flags, self.is_open
        return schema_of, parts

    def declaring(self, rules: Mapping[str, Any]) -> "Schema":
        """The schema of a game with these rules, by path."""
        sections = tuple(f"{section}." for section in OwnRules.model_fields)
        own = validated(OwnRules, nest({p: v for p, v in rules.items() if p.startswith(sections)}))
        plain = schema_of(self.features, self.system_name)
        for name in own.stats:
            if name in plain.fields or name == "hp":
                raise bad_input(f"stats.{name}", "every unit has that field already", "Rename it.")
        if own.flags and "flags" not in plain.fields:
            hint = 'Declare a stat instead: [stats.NAME], with says and kind = "flag".'
            raise bad_input("flags", "these units have no list of flags", hint)
        stats = tuple(stat.named(name) for name, stat in own.stats.items())
        is_open = bool(own.roster and own.roster.open)
        return schema_of(self.features, self.system_name, stats, tuple(own.flags), is_open)

    @cached_property
    def system(self) -> "System":
        return self.features.system(self.system_name)

    @cached_property
    def own(self) -> dict[str, OwnStat]:
        return {stat.name: stat for stat in self.own_stats}

    @cached_property
    def _optional(self) -> dict[str, Any]:
        return {**self.system.sheet.blank, "class": None} if self.is_open else {}

    @cached_property
    def defaults(self) -> dict[str, Any]:
        """The value of each field that a unit may leave out."""
        own = {stat.name: stat.default for stat in self.own_stats}
        return defaults_of(self.system.unit) | self._optional | own

    @cached_property
    def unit(self) -> type[Record]:
        base, tier = self.system.unit, self.system.tier_stat
        optional = defaults_of(base) | self._optional if self.is_open else {}
        return unit_model(base, self.own_stats, self.own_flags, optional, tier)

    @property
    def rules(self) -> type[Record]:
        return _rules_model(self.features, self.system_name)

    @cached_property
    def unit_rules(self) -> tuple[UnitRule, ...]:
        """The system's rules across fields, and those of any mechanic whose fields it has."""
        if self.is_open:
            return ()  # They are Every Last City's own.
        fields = self.fields.keys() - self.own.keys()
        shared = (rule for one in _mechanics(self.features) for rule in one.unit_rules)
        return (*self.system.unit_rules, *(rule for rule in shared if set(rule.fields) <= fields))

    @cached_property
    def fields(self) -> dict[str, tuple[str, ...]]:
        """Where each unit field sits in a record. Paths use the last part alone."""
        places: dict[str, tuple[str, ...]] = {}
        for name, info in self.unit.model_fields.items():
            key, inner = info.alias or name, info.annotation
            if isinstance(inner, type) and issubclass(inner, Record):
                places |= {part: (key, part) for part in inner.model_fields}
            else:
                places[key] = (key,)
        return places

    @cached_property
    def _ruled(self) -> set[str]:
        return {name for rule in self.unit_rules for name in rule.fields}

    def flat_unit(self, record: Mapping[str, Any]) -> dict[str, Any]:
        return self._held(record, self.fields)

    def _held(self, record: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
        """Some fields of a record as a design holds them, leaving out those that it lacks."""
        found = {}
        for name in names:
            place = self.fields[name]
            table = record if len(place) == 1 else record.get(place[0])
            if isinstance(table, dict | Mapping) and name in table:
                value = table[name]
            elif name in self.defaults:
                value = self.defaults[name]
            else:
                continue
            if isinstance(value, list):
                value = tuple(value)
            found[name] = as_float(value)
        return found

    def record(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        """The inverse of `flat_unit`."""
        record: dict[str, Any] = {}
        for name, value in fields.items():
            place = self.fields[name]
            table = record if len(place) == 1 else record.setdefault(place[0], {})
            table[name] = list(value) if isinstance(value, tuple) else value
        return record

    def flat_rules(self, rules: Mapping[str, Any]) -> dict[str, Any]:
        """Validated rules by path, with defaults filled in."""
        return flatten(validated(self.rules, rules).model_dump(by_alias=True, exclude_none=True))

    def unit_faults(self, record: Any, rules: Mapping[str, Any]) -> Iterator[UnitFault]:
        """Every fault in one unit. A cross-field rule runs whenever its own fields are sound."""
        broken: list[Location] = []
        try:
            self.unit.model_validate(record)
        except ValidationError as error:
            for location, fault in explain(self.unit, error):
                broken.append(location)
                yield UnitFault(location, fault, SCHEMA_RULE)
        if not isinstance(record, Mapping) or not self.unit_rules:
            return
        fields = self._held(record, self._ruled)
        for rule in self.unit_rules:
            if broken and any(_overlap(self.fields[f], b) for f in rule.fields for b in broken):
                continue
            if cause := rule.test(*[fields[name] for name in rule.fields], rules):
                place = self.fields[rule.fields[0]]
                yield UnitFault(place, Fault("", cause, rule.suggestion), rule.rule)


def schema_of(
    features: Features,
    system: str,
    stats: tuple[OwnStat, ...] = (),
    flags: tuple[str, ...] = (),
    is_open: bool = False,
) -> Schema:
    """Games of one shape share a schema, since its models are slow to make."""
    return _shared(Schema(features, system, stats, flags, is_open))


@lru_cache(maxsize=64)
def _shared(schema: Schema) -> Schema:
    return schema


def _mechanics(features: Features) -> list[Sections]:
    return [rules.SECTIONS for rules in features.parts("rules")]


@cache
def _rules_model(features: Features, system: str) -> type[Record]:
    """A system's rules, with the sections of every mechanic."""
    mechanics = (sections.model for sections in reversed(_mechanics(features)))
    # A model lists the fields of its last base first.
    bases: tuple[type[Record], ...] = (OwnRules, *mechanics, features.system(system).rules)
    return create_model("Rules", __base__=bases)


def defaults_of(model: type[Record]) -> dict[str, Any]:
    """The value of each field that a record may leave out."""
    fields = model.model_fields.items()
    return flatten({one.alias or key: one.default for key, one in fields if not one.is_required()})


def _overlap(first: Location, second: Location) -> bool:
    return all(a == b for a, b in zip(first, second, strict=False))
