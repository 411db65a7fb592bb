"""Validating units and rules, whether they come from a file or from an edit."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Any

from pydantic import ValidationError

from balance.design.errors import Fault
from balance.design.features import Features
from balance.design.schema import Location, Record, UnitRule, explain, flatten, validated

SCHEMA_RULE = "schema"


@dataclass(frozen=True)
class UnitFault:
    """A fault at `location` inside one unit's record, and the rule that it breaks."""

    location: Location
    fault: Fault
    rule: str


@dataclass(frozen=True)
class Schema:
    """The shape of one game's units and rules. A unit may leave out fields with `defaults`."""

    features: Features
    unit: type[Record]
    rules: type[Record]
    unit_rules: tuple[UnitRule, ...]
    defaults: Mapping[str, Any] = field(default_factory=dict)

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
            found[name] = float(value) if type(value) is Decimal else value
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

    @cached_property
    def _spans(self) -> dict[str, range]:
        """The fields of which the model asks only that they be whole and within two bounds."""
        checks = self.unit.__pydantic_decorators__
        if checks.model_validators or checks.field_validators:
            return {}
        spans = {}
        for name, info in self.unit.model_fields.items():
            match info.metadata:
                case [object(ge=least), object(le=most)] if info.annotation is int:
                    spans[info.alias or name] = range(least, most + 1)
        return spans

    def plainly_sound(self, paths: list[str], values: Mapping[str, Any]) -> bool:
        """Whether new values surely leave sound units sound. If not, `unit_faults` must tell."""
        parts = [(*path.split("."), values[path]) for path in paths]
        if not all(type(new) is int and new in self._spans.get(name, ()) for _, name, new in parts):
            return False
        return not any(
            rule.test(*[values[f"{unit}.{one}"] for one in rule.fields], values)
            for unit, name, _ in parts
            for rule in self.unit_rules
            if name in rule.fields
        )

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


def defaults_of(model: type[Record]) -> dict[str, Any]:
    """The value of each field that a record may leave out."""
    fields = model.model_fields.items()
    return flatten({one.alias or key: one.default for key, one in fields if not one.is_required()})


def _overlap(first: Location, second: Location) -> bool:
    return all(a == b for a, b in zip(first, second, strict=False))
