"""What a unit may ask of the economy: names that exist, and a city that can build it.

A game that lacks a section has no vocabulary to hold its units to, so that rule passes.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from balance.design.design import Design
from balance.design.errors import quote, unknown
from balance.design.ranges import field_range
from balance.design.schema import UnitRule

Rules = Mapping[str, Any]


def _tables(rules: Rules, section: str) -> list[str]:
    inside = (path.split(".")[1] for path in rules if path.startswith(section))
    return list(dict.fromkeys(inside))


def _unknown_names(kind: str, names: Iterable[str], known: Sequence[str]) -> str | None:
    wrong = ", ".join(quote(name) for name in names if name not in known)
    return f"no {kind} {wrong}; the rules have {', '.join(known) or 'none'}" if wrong else None


def _traits(names: Sequence[str], rules: Rules) -> str | None:
    known = _tables(rules, "traits.") if names else []
    return (
        _unknown_names("city trait", names, known) if known or "production.queue" in rules else None
    )


def _constructions(names: Sequence[str], rules: Rules) -> str | None:
    known = rules.get("economy.constructions")
    return None if known is None else _unknown_names("construction", names, known)


def _city_class(name: str, rules: Rules) -> str | None:
    if f"cities.{name}.works" in rules or "economy.referenceCity" not in rules:
        return None
    return _unknown_names("city class", [name], _tables(rules, "cities."))


def _integration(least: int, rules: Rules) -> str | None:
    full = rules.get("production.fullIntegration", least)
    return f"no city can build it, as Integration ends at {full}" if least > full else None


def _industry(least: int, rules: Rules) -> str | None:
    top = len(_tables(rules, "ladder.")) if least > 1 else 0
    return (
        f"no city can build it, as the ladder ends at Industry {top}" if 0 < top < least else None
    )


def _choose(where: str) -> str:
    return f"Use one of those, or add it to {where} in rules.toml."


UNIT_RULES = (
    UnitRule("US-730", ("requiresTraits",), _traits, _choose("[traits]")),
    UnitRule("US-730", ("buildables",), _constructions, _choose("economy.constructions")),
    UnitRule("US-730", ("minCityClass",), _city_class, _choose("[cities]")),
    UnitRule("US-750", ("minIntegration",), _integration, "Lower it."),
    UnitRule("US-750", ("minIndustry",), _industry, "Lower it, or add a level to [ladder]."),
)


def vet_discounts(design: Design) -> None:
    """A discount for a misspelt class would otherwise just never apply."""
    for name in design.tables("traits"):
        for kind in design.values.get(path := f"traits.{name}.classes", ()):
            if kind not in (classes := _classes(design)):
                raise unknown("unit class", kind, classes, path)


def _classes(design: Design) -> tuple[str, ...]:
    """The classes that the system knows, and any that an open roster brings."""
    if "class" not in design.schema.fields:
        return ()
    used = (design.values[f"{unit}.class"] for unit in design.units)
    return tuple(dict.fromkeys(filter(None, (*field_range(design, "class").choices, *used))))
