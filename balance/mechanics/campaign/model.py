"""All that a campaign takes from a design, read once for many games."""

from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from functools import cache

from balance.design.design import Design
from balance.design.errors import Fault, Lacking, Misfit, at
from balance.design.provenance import Basis
from balance.design.sections import need
from balance.mechanics.campaign.tables import Chances, tables_of
from balance.mechanics.campaign.units import UnitType, unit_types
from balance.mechanics.production import building
from balance.mechanics.production.items import Item
from balance.mechanics.production.site import Site, SiteTable, read_site
from balance.mechanics.production.strike import harm
from balance.mechanics.supply import values

_NEEDS = {
    "campaign.turns": "campaigns",
    "conquest.levelsLost": "rules for capture",
    "supply.reading": "supply rules",
}
# Which of these a campaign reads depends on how its games go, so it is taken to rest on them all.
_SECTIONS = (
    *("campaign", "combat", "conditions", "rulings", "tables", "cities", "production", "conquest"),
    *("strikes", "strikeEffects", "repair", "terrain", "traits"),
)
_UNIT_STATS = ("atkLand", "atkSea", "atkAir", "def", "strikeRun", "bombardShots", "manpowerCost")


def require_campaign(design: Design) -> None:
    for path, what in _NEEDS.items():
        need(design, path, what)


class CampaignModel:
    """`reach` is each city class's Supplied and Extended limits, as movement costs."""

    def __init__(self, design: Design, preset: str | None) -> None:
        require_campaign(design)
        self.design, self.tables = design, tables_of(design)
        reading = design.recording()
        self.types = unit_types(reading, self.tables)
        self.foot_pace = min(one.pace for one in self.types.values() if one.role == "assault")
        self.site = read_site(reading, SiteTable(preset=preset, manpower=0))
        self.upgrades = [Item(name, n) for n, name in enumerate(design.tables("ladder"), 1)]
        self.army, self.neutrals = self._troops("campaign.army"), self._troops("campaign.neutrals")
        self.step: int = reading["supply.openGroundStep"]
        self.attrition: tuple[int, ...] = reading["supply.attrition"]
        self.turns: int = design["campaign.turns"]
        self.frontage: int = design["campaign.frontage"]
        self.full: int = design["production.fullIntegration"]
        self.repair: int = design.get("repair.city") or 0
        self.repair_industry: int = design.get("repair.cityIndustry") or 1
        self.strikes = "strikes.defence" in design
        self.reach = {}
        for kind in design.tables("cities"):
            for path in (f"campaign.levy.{kind}", values.reach_path(kind)):
                if path not in design:
                    raise Lacking(f"A campaign needs {path}, which this game's rules lack.")
            reach = values.reach_of(reading, kind)
            self.reach[kind] = values.budget(reading, reach, reading["supply.reading"])
        self.reads = tuple(dict.fromkeys((*self._read_in_play(), *reading.read())))
        self.site_of, self.menu = cache(self._site_of), cache(self._menu)
        self.strike_harm = cache(self._strike_harm)
        self.site_caches: dict[Site, tuple[dict[tuple[Item, int], str | None], dict[int, int]]] = {}

    def basis(self, players: tuple[str, ...]) -> Basis:
        def is_used(path: str) -> bool:
            return not path.startswith("campaign.players.") or path.split(".")[2] in players

        return self.design.basis(filter(is_used, self.reads))

    def _read_in_play(self) -> list[str]:
        design = self.design
        rules = [path for path in design.rule_paths if path.partition(".")[0] in _SECTIONS]
        rules.sort(key=lambda path: not path.startswith("campaign."))
        keys = ("multiplier", "flat", "price")
        rules += [f"ladder.{item.id}.{key}" for item in self.upgrades for key in keys]
        stats = [f"{unit}.{stat}" for unit in design.units for stat in _UNIT_STATS]
        words = (".says", ".symbol")
        return [path for path in (*rules, *stats) if path in design and not path.endswith(words)]

    def _troops(self, path: str) -> list[UnitType]:
        try:
            with at(path):
                troops = [self.types[self.design.unit(name)] for name in self.design[path]]
        except Lacking as error:
            raise Lacking(f"{error} Set {path} to units that it has.") from None
        for one in troops:
            if one.domain != "land":
                raise Misfit(Fault(path, f"{one.id} is not a land unit", "Name land units only."))
        return troops

    def _site_of(self, kind: str, coastal: bool, traits: tuple[str, ...], integration: int) -> Site:
        return replace(
            self.site, city=kind, coastal=coastal, traits=traits, integration=integration
        )

    def _strike_harm(self, striker: str, raid: Chances[tuple[int, int]]) -> tuple[float, float]:
        """The mean share of a Yard that a strike destroys, and its chance to take a level."""
        hits: dict[int, Fraction] = defaultdict(Fraction)
        for (scored, _), chance in zip(raid.results, raid.chances, strict=True):
            hits[scored] += Fraction(chance)
        yard, drop = harm(self.design, striker, hits)
        return float(yard), float(drop)

    def _menu(self, site: Site, industry: int) -> list[tuple[UnitType, int, int]]:
        """The units with a role that a city may build, and their Works and Manpower."""
        return [
            (one, *building.prices(self.design, site, one.item, ()))
            for one in self.types.values()
            if one.role and not building.refusal(self.design, site, one.item, industry)
        ]
