"""Every balance law as small separate tests, so that each reads only a few values."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from balance.claims.laws import Breach, Law, Miss, cited
from balance.design.design import Design
from balance.design.errors import at
from balance.design.names import title_of
from balance.design.numbers import number, plural
from balance.design.provenance import Basis
from balance.mechanics.laws import build_time, coverage, domination, power
from balance.mechanics.production import ladder


def laws(design: Design) -> Iterator[Law]:
    """The laws that this game has."""

    def for_each_unit(kind: str, rule: str, says: str, test: Callable[..., Any]) -> Iterator[Law]:
        for unit in design.units:
            yield Law(f"{kind}:{unit}", rule, f"{design.name(unit)} {says}", partial(test, unit))

    if "buildTime.least" in design and design.tables("ladder"):
        yield from for_each_unit("band", "US-780", "builds within the band", _outside_band)
        for industry, level in enumerate(ladder.levels(design)[1:], 1):
            says = f"The {title_of(level)} upgrade takes its stated turns"
            yield Law(f"upgrade:{level}", "US-1750", says, partial(_upgrade_off, industry, level))
    if power.INDEX in design and any(path.endswith(".ceiling") for path in design.rule_paths):
        yield from for_each_unit("ceiling", "US-1770", "stays under its ceiling", _over_ceiling)
    if domination.has_law(design) and len(design.units) <= domination.MOST_UNITS:
        yield from for_each_unit("dominated", "US-1660", "is not dominated", _dominated)
    for path in (path for path in design.rule_paths if path.startswith("coverage.")):
        field = path.partition(".")[2]
        says = f"Every value of {field} is used"
        yield Law(f"coverage:{field}", design.values[path], says, partial(_uncovered, field))


def unchecked_laws(design: Design) -> tuple[Breach, ...]:
    """A warning for each law that the roster is too large to be held to."""
    if not domination.has_law(design) or len(design.units) <= domination.MOST_UNITS:
        return ()
    message = f"Domination is not checked, as there are over {domination.MOST_UNITS} units."
    return (Breach("dominated", cited(design, "US-1660"), message, Basis()),)


def _outside(turns: int, least: int, most: int, says: str) -> Miss | None:
    by = max(least - turns, turns - most)
    return Miss(says, by, turns > most) if by > 0 else None


def _outside_band(unit: str, design: Design) -> Miss | None:
    if not build_time.in_band(design, unit):
        return None
    turns, (least, most) = ladder.build_turns(design, unit), build_time.band(design)
    takes = f"{design.name(unit)} takes {plural(turns, 'turn')} to build"
    return _outside(turns, least, most, f"{takes}, outside the band of {least} to {most}")


def _upgrade_off(industry: int, level: str, design: Design) -> Miss | None:
    turns = ladder.turns_to_build(design, design[f"ladder.{level}.price"], industry)
    least, most = build_time.upgrade_turns(design, level)
    wanted = least if least == most else f"{least} to {most}"
    says = f"The {title_of(level)} upgrade takes {plural(turns, 'turn')}, not {wanted}"
    return _outside(turns, least, most, says)


def _over_ceiling(unit: str, design: Design) -> Miss | None:
    index, limit = power.power_index(design, unit), power.ceiling(design, unit)
    if limit is None or index <= limit:
        return None
    says = f"{design.name(unit)} has power index {number(index)}, over its ceiling of {limit}"
    return Miss(says, index - limit, too_high=True)


def _dominated(unit: str, design: Design) -> Miss | None:
    betters = domination.dominators(design, unit)
    names = " and ".join(f"{design.name(other)} [{other}]" for other in betters)
    says = f"{design.name(unit)} [{unit}] is strictly dominated by {names}"
    return Miss(says, len(betters)) if betters else None


def _uncovered(field: str, design: Design) -> Miss | None:
    with at(f"coverage.{field}"):
        missing = coverage.unused(design, field)
    return Miss(f"No unit has {field} {', '.join(missing)}", len(missing)) if missing else None
