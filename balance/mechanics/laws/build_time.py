"""Law 1: the multipliers under which build times stay in their band (US-1740, US-1750)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from balance.combat.units import cost_path, tier_of
from balance.design.design import Design
from balance.design.names import title_of
from balance.design.numbers import PER_MILLE, ceil_div
from balance.design.provenance import Basis
from balance.design.sections import need
from balance.mechanics.laws.solved_law import SolvedLaw, solve_law
from balance.mechanics.production import ladder
from balance.result import Result


@dataclass(frozen=True)
class Build:
    """A unit or upgrade that must take `least` to `most` turns.

    The multiplier scales `base` Works a turn, and `flat` are added to that.
    """

    name: str
    path: str
    price: int
    least: int
    most: int
    base: int
    flat: int
    is_upgrade: bool = False

    @property
    def low(self) -> int:
        """The least multiplier that builds it fast enough."""
        return self._multiplier_for(self.most)

    @property
    def high(self) -> int | None:
        """The greatest multiplier that builds it slowly enough; None if any would."""
        if self.least == 1:
            return None
        return self._multiplier_for(self.least - 1) - 1

    def _multiplier_for(self, turns: int) -> int:
        """The least that builds it in so many turns."""
        scaled = ceil_div(self.price, turns) - self.flat
        return max(1, ceil_div(PER_MILLE * scaled, self.base))


@dataclass(frozen=True)
class Interval:
    """The multipliers that suit every build, and the builds that set each end."""

    low: int
    high: int | None
    low_by: tuple[Build, ...]
    high_by: tuple[Build, ...]

    @classmethod
    def of(cls, builds: Sequence[Build]) -> "Interval":
        low = max((build.low for build in builds), default=1)
        high = min((build.high for build in builds if build.high is not None), default=None)
        low_by = tuple(build for build in builds if build.low == low)
        return cls(low, high, low_by, tuple(b for b in builds if b.high == high is not None))

    def __contains__(self, multiplier: int) -> bool:
        return self.low <= multiplier and (self.high is None or multiplier <= self.high)


@dataclass(frozen=True)
class Tier:
    """`law` holds each upgrade to its stated turns; `band` asks only that it be in the band."""

    name: str
    industry: int
    multiplier: int
    output: int
    builds: tuple[Build, ...]
    law: Interval
    band: Interval
    step: int
    basis: Basis

    @property
    def low(self) -> int:
        return self.law.low

    @property
    def high(self) -> int | None:
        return self.law.high

    @property
    def derived(self) -> int | None:
        """The least multiple of the step that obeys the law."""
        least = ceil_div(self.low, self.step) * self.step
        return least if least in self.law else None

    @property
    def conflict(self) -> str | None:
        """Why no multiplier is derived."""
        if self.derived is not None:
            return None
        slow, fast = self.law.low_by[0], self.law.high_by[0]
        needs = (
            f"{slow.name} at {slow.price} needs {self.low} or more to finish by turn {slow.most}, "
            f"and {fast.name} at {fast.price} needs {self.high} or less to last until turn "
            f"{fast.least}."
        )
        fits = f"No multiple of {self.step}" if self.low in self.law else "No multiplier"
        return f"{fits} fits the {self.name}: {needs}"

    def turns(self, build: Build) -> int | None:
        """How long a build takes under the multiplier in force."""
        return ceil_div(build.price, self.output) if self.output else None


@dataclass(frozen=True, eq=False, repr=False)
class Multipliers(Result):
    design: Design
    tiers: tuple[Tier, ...]
    least_turns: int
    most_turns: int
    basis: Basis

    def build_times(self) -> "BuildTimes":
        """Each unit's and upgrade's turns against the band."""
        return BuildTimes(self)

    def solved(self) -> SolvedLaw:
        """The law solved for the multiplier in symbols, before any rounding."""
        return solve_law(self)

    def as_json(self) -> dict[str, Any]:
        return {"tiers": [_tier_json(tier) for tier in self.tiers]}


@dataclass(frozen=True, eq=False, repr=False)
class BuildTimes(Result):
    multipliers: Multipliers

    def as_json(self) -> dict[str, Any]:
        builds = [
            {"name": b.name, "industry": tier.industry, "price": b.price, "turns": tier.turns(b)}
            for tier in self.multipliers.tiers
            for b in tier.builds
        ]
        return {"builds": builds}


def _tier_json(tier: Tier) -> dict[str, Any]:
    keys = ("industry", "name", "multiplier", "output", "low", "high", "derived", "conflict")
    return {key: getattr(tier, key) for key in keys} | {
        "low_by": [build.path for build in tier.law.low_by],
        "high_by": [build.path for build in tier.law.high_by],
        "band_low": tier.band.low,
        "band_high": tier.band.high,
        "assumes": list(tier.basis.assumed),
    }


def band(design: Design) -> tuple[int, int]:
    need(design, "buildTime.least", "build-time law")
    return design["buildTime.least"], design["buildTime.most"]


def in_band(design: Design, unit: str) -> bool:
    """Whether the law covers a unit; auxiliaries are exempt (US-1450)."""
    need(design, "buildTime.least", "build-time law")
    exempt = design["buildTime.exempt"]
    return not exempt or design[f"{unit}.class"] not in exempt


def upgrade_turns(design: Design, level: str) -> tuple[int, int]:
    """The turns that an upgrade should take: its own figure if it has one, else the band."""
    path = f"ladder.{level}.turns"
    return (design[path], design[path]) if path in design else band(design)


def solve_tier(design: Design, industry: int) -> Tier:
    reading = design.recording()
    name, (least, most) = ladder.level(reading, industry), band(reading)
    builds = tuple(_builds(reading, industry))
    return Tier(
        name=title_of(name),
        industry=industry,
        multiplier=reading[f"ladder.{name}.multiplier"],
        output=ladder.output(reading, industry),
        builds=builds,
        law=Interval.of(builds),
        band=Interval.of([replace(build, least=least, most=most) for build in builds]),
        step=reading["buildTime.step"],
        basis=reading.basis(),
    )


def _builds(design: Design, industry: int) -> Iterator[Build]:
    base, flat = ladder.base_works(design), ladder.flat_works(design, industry)
    for unit in design.units:
        if tier_of(design, unit) == industry and in_band(design, unit):
            path = cost_path(design, unit)
            yield Build(design.name(unit), path, design[path], *band(design), base, flat)
    for above in ladder.levels(design)[industry : industry + 1]:
        name, path = f"{title_of(above)} upgrade", f"ladder.{above}.price"
        yield Build(name, path, design[path], *upgrade_turns(design, above), base, flat, True)


def multipliers(design: Design) -> Multipliers:
    reading = design.recording()
    tiers = tuple(solve_tier(reading, n + 1) for n in range(len(ladder.levels(design))))
    return Multipliers(design, tiers, *band(reading), reading.basis())
