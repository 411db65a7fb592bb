"""The city that builds, and the setup of the game that it is in (US-1860 to US-1900)."""

from dataclasses import dataclass
from typing import Any, TypedDict

from pydantic import Field

from balance.combat.fight import Words
from balance.design.design import Design
from balance.design.errors import at, bad_input, whole
from balance.design.names import named, split
from balance.design.numbers import PER_MILLE, scale
from balance.design.schema import Permille, Record
from balance.design.sections import need
from balance.mechanics.production import ladder
from balance.mechanics.production.items import read_units

MAX_MANPOWER = 10**9


class SiteOptions(TypedDict, total=False):
    """The keys of `SiteTable`, as keyword arguments."""

    city: str | None
    industry: int | None
    integration: int | None
    coastal: bool
    traits: Words | None
    manpower: int | None
    levy: int | None
    owned: Words
    preset: str | None
    start: int | None
    cap: int | None
    upgrade_cost: int | None
    parity: bool | None
    player_cap: int | None
    completions: int | None


class SiteTable(Record):
    """See docs/games/economy.md for each key."""

    city: str | None = None
    industry: int | None = None
    integration: int | None = None
    coastal: bool = True
    traits: Any = None
    manpower: int | None = Field(default=None, ge=0, le=MAX_MANPOWER)
    levy: int | None = Field(default=None, ge=0, le=MAX_MANPOWER)
    owned: Any = ()
    preset: str | None = None
    start: int | None = None
    cap: int | None = None
    upgrade_cost: Permille | None = None
    parity: bool | None = None
    player_cap: int | None = None
    completions: int | None = Field(default=None, ge=1, le=100)


@dataclass(frozen=True)
class Site:
    """A city at the start. `manpower` is None when unlimited, and `levy` adds to it each turn."""

    city: str
    industry: int
    integration: int
    coastal: bool
    traits: tuple[str, ...]
    manpower: int | None
    levy: int
    owned: tuple[str, ...]
    preset: str | None
    cap: int
    upgrade_cost: int
    completions: int

    def output(self, design: Design, industry: int) -> int:
        """Works a turn: scaled by Integration, and then by Industry (US-840)."""
        works, full = ladder.base_works(design, self.city), design["production.fullIntegration"]
        flat = ladder.flat_works(design, industry)
        if self.integration < full:
            least = design["production.unintegrated"]
            share = least * full + (PER_MILLE - least) * self.integration
            works, flat = (part * share // (PER_MILLE * full) for part in (works, flat))
        return scale(works, design[f"ladder.{ladder.level(design, industry)}.multiplier"]) + flat


def read_site(design: Design, table: SiteTable) -> Site:
    """By default, a coastal reference city with every trait and unlimited Manpower."""
    top = len(ladder.levels(design))
    need(design, "production.queue", "production queue")
    preset = table.preset and named("preset", table.preset, design.tables("presets"), "preset")

    def setting(given: Any, key: str, otherwise: Any) -> Any:
        paths = [path for path in (f"presets.{preset}.{key}", f"setup.{key}") if path in design]
        return given if given is not None else design[paths[0]] if paths else otherwise

    for key in ("industry", "start", "cap", "player_cap"):
        if getattr(table, key) is not None:
            whole(key, getattr(table, key), 1, top)
    if table.player_cap and setting(table.parity, "parity", False):
        cause = "under cap parity all players share one cap"
        raise bad_input("player_cap", cause, "Turn parity off, or set the cap for everyone.")
    full, traits = design["production.fullIntegration"], design.tables("traits")
    if table.traits is not None:
        with at("traits"):
            given = [name for name in split(table.traits) if name != "none" or name in traits]
            traits = tuple(named("city trait", name, traits) for name in given)
    with at("owned"):
        owned = read_units(design, table.owned)
    city = design["economy.referenceCity"] if table.city is None else table.city
    integration = full if table.integration is None else table.integration
    return Site(
        city=named("city class", city, design.tables("cities"), "city"),
        industry=table.industry or setting(table.start, "start", 1),
        integration=whole("integration", integration, 0, full),
        coastal=table.coastal,
        traits=tuple(sorted(set(traits))),
        manpower=table.manpower if table.levy is None else table.manpower or 0,
        levy=table.levy or 0,
        owned=owned,
        preset=preset or None,
        cap=table.player_cap or setting(table.cap, "cap", top),
        upgrade_cost=setting(table.upgrade_cost, "upgradeCost", PER_MILLE),
        completions=table.completions or design["production.completions"],
    )
