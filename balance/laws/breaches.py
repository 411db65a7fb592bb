"""Every balance law as small separate tests, so that each reads only a few values."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from balance.core.design import Design
from balance.core.errors import NoAnswer, at
from balance.core.numbers import number, plural
from balance.core.provenance import Basis
from balance.economy import ladder
from balance.laws import build_time, coverage, domination, power


@dataclass(frozen=True)
class Law:
    """One law applied to one thing. `test` says what is wrong, or returns None."""

    id: str
    rule: str
    test: Callable[[Design], str | None]

    def breach(self, design: Design) -> "Breach | None":
        reading = design.recording()
        try:
            wrong = self.test(reading)
        except NoAnswer as error:
            wrong = str(error).rstrip(".")
        return (
            Breach(self.id, self.rule, f"{wrong} ({self.rule}).", reading.basis())
            if wrong
            else None
        )


@dataclass(frozen=True)
class Breach:
    id: str
    rule: str
    message: str
    basis: Basis


def laws(design: Design) -> Iterator[Law]:
    """The laws that this game has."""
    if "buildTime.least" in design and design.tables("ladder"):
        for unit in design.units:
            yield Law(f"band:{unit}", "US-780", partial(_outside_band, unit))
        for industry, level in enumerate(ladder.levels(design)[1:], 1):
            yield Law(f"upgrade:{level}", "US-1750", partial(_upgrade_off, industry, level))
    if power.INDEX in design:
        for unit in design.units:
            yield Law(f"ceiling:{unit}", "US-1770", partial(_over_ceiling, unit))
    if domination.has_law(design):
        for unit in design.units:
            yield Law(f"dominated:{unit}", "US-1660", partial(_dominated, unit))
    for path in (path for path in design.rule_paths if path.startswith("coverage.")):
        field = path.partition(".")[2]
        yield Law(f"coverage:{field}", design.values[path], partial(_uncovered, field))


def breaches(design: Design) -> tuple[Breach, ...]:
    return tuple(filter(None, (law.breach(design) for law in laws(design))))


def _outside_band(unit: str, design: Design) -> str | None:
    if not build_time.in_band(design, unit):
        return None
    turns, (least, most) = ladder.build_turns(design, unit), build_time.band(design)
    if least <= turns <= most:
        return None
    takes = f"{design.name(unit)} takes {plural(turns, 'turn')} to build"
    return f"{takes}, outside the band of {least} to {most}"


def _upgrade_off(industry: int, level: str, design: Design) -> str | None:
    turns = ladder.turns_to_build(design, design[f"ladder.{level}.price"], industry)
    least, most = build_time.upgrade_turns(design, level)
    if least <= turns <= most:
        return None
    wanted = least if least == most else f"{least} to {most}"
    return f"The {ladder.label(level)} upgrade takes {plural(turns, 'turn')}, not {wanted}"


def _over_ceiling(unit: str, design: Design) -> str | None:
    index, limit = power.power_index(design, unit), power.ceiling(design, unit)
    if limit is None or index <= limit:
        return None
    return f"{design.name(unit)} has power index {number(index)}, over its ceiling of {limit}"


def _dominated(unit: str, design: Design) -> str | None:
    betters = domination.dominators(design, unit)
    if not betters:
        return None
    names = " and ".join(f"{design.name(other)} [{other}]" for other in betters)
    return f"{design.name(unit)} [{unit}] is strictly dominated by {names}"


def _uncovered(field: str, design: Design) -> str | None:
    with at(f"coverage.{field}"):
        missing = coverage.unused(design, field)
    return f"No unit has {field} {', '.join(missing)}" if missing else None
