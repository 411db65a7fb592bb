"""The facade that notebooks and commands use."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from balance.claims.book import Book
from balance.claims.check import Check, check
from balance.core.design import Design
from balance.core.fight import Words, read_fight
from balance.core.odds import Odds, odds
from balance.core.schema import validated
from balance.economy.building import Buildable, buildable
from balance.economy.capture import Capture, CaptureTable, capture
from balance.economy.endurance import Radii, radii
from balance.economy.loading import Capacities, Loading, capacities, loading
from balance.economy.payback import Payback, payback
from balance.economy.plan import Comparison, Plan, compare, plan
from balance.economy.repair import RepairTimes, repair_times
from balance.economy.schedule import PlanTable
from balance.economy.site import SiteOptions, SiteTable
from balance.economy.strike import Strike, StrikeTable, strike
from balance.files.game_files import read_game
from balance.files.selection import Selection
from balance.files.variants import apply_variant
from balance.files.workspace import Workspace, nearest
from balance.laws.build_time import Multipliers, multipliers
from balance.laws.power import Power, power
from balance.tuning.matchups import Matchups, matchups
from balance.tuning.roster import Roster, Sources
from balance.tuning.summary import Summary

if TYPE_CHECKING:
    from balance.economy.supply.march import March
    from balance.economy.supply.reach import Reach
    from balance.economy.supply.zones import SupplyMap
    from balance.tuning.counters import CounterWeb
    from balance.tuning.doubts import Doubts
    from balance.tuning.fighting_value import FightingValue
    from balance.tuning.unit_cards import UnitCards
    from balance.views.widgets import Controls


@dataclass(frozen=True, eq=False, repr=False)
class Game:
    """Rules, a roster and claims. A game never changes: edits return a new one."""

    name: str
    title: str
    notice: str
    design: Design
    book: Book
    workspace: Workspace
    variants: tuple[str, ...] = ()

    @property
    def units(self) -> tuple[str, ...]:
        return self.design.units

    def __getitem__(self, path: str) -> Any:
        """A value by path, as in `game["infantry.hits"]`."""
        return self.design[self.design.path(path)]

    def edit(self, changes: Mapping[str, Any]) -> "Game":
        """The game with some values changed, as in `edit({"infantry.hits": 7})`."""
        return replace(self, design=self.design.edit(changes))

    def variant(self, name: str) -> "Game":
        """The game with a variant file laid over it."""
        file = self.workspace.variant(self.name, name)
        design, book = apply_variant(file, self.design, self.book)
        return replace(self, design=design, book=book, variants=(*self.variants, file.stem))

    def fight(
        self,
        attackers: Words,
        defenders: Words,
        *,
        when: Words = (),
        support: Words = (),
        turns: int | None = None,
        losses: str | None = None,
    ) -> Odds:
        """The odds of a fight. A side reads like "3 infantry, armour@4", the last on 4 hits."""
        design = self.design
        fight = read_fight(
            design, attackers, defenders, when=when, support=support, turns=turns, losses=losses
        )
        return odds(design, fight)

    def matchups(
        self, *, when: Words = (), turns: int | None = None, units: Words | None = None
    ) -> Matchups:
        """Each unit's chance to destroy each other, one on one."""
        return matchups(self.design, when=when, turns=turns, units=units)

    def multipliers(self) -> Multipliers:
        """The Industry multipliers that the build-time law allows."""
        return multipliers(self.design)

    def power(self) -> Power:
        """Each unit's power index against its tier's ceiling."""
        return power(self.design)

    def check(self, *only: str) -> Check:
        """Judge every claim and law, or only the claims with a given id, topic or source."""
        return check(self.design, self.book, *only)

    def plan(
        self,
        orders: Words,
        *,
        turns: int | None = None,
        events: Words = (),
        **site: Unpack[SiteOptions],
    ) -> Plan:
        """Play a build order, such as "scout, workshop, 2 armour", through one city's queue.

        An event reads like "12: capture". The city is set by `city`, `industry`, `integration`,
        `coastal` and `traits`; the player by `manpower`, `levy` and `owned`; and the setup by
        `preset`, `start`, `cap`, `upgrade_cost`, `parity` and `player_cap`.
        """
        given = {"orders": orders, "turns": turns, "events": events, **site}
        return plan(self.design, validated(PlanTable, given))

    def compare_plans(
        self,
        *orders: Words,
        names: Sequence[str] = (),
        turns: int | None = None,
        events: Words = (),
        **site: Unpack[SiteOptions],
    ) -> Comparison:
        """Several build orders on one timeline, with the options of `plan`."""
        given = {"turns": turns, "events": events, **site}
        tables = [validated(PlanTable, given | {"orders": one}) for one in orders]
        return compare(self.design, tables, names)

    def buildable(self, **site: Unpack[SiteOptions]) -> Buildable:
        """What a city may build, and why it may not build the rest, with the options of `plan`."""
        return buildable(self.design, validated(SiteTable, site))

    def payback(self) -> Payback:
        """The turns that each upgrade takes to earn back its price, in each class of city."""
        return payback(self.design)

    def capture(
        self,
        holders: Words,
        *,
        industry: int | None = None,
        cap: int | None = None,
        city: str | None = None,
        same_turn: bool = False,
    ) -> Capture:
        """A city's Industry as it passes along "Blue, Red, Blue". `cap` is the conquerors'."""
        given = {"holders": holders, "industry": industry, "cap": cap, "city": city}
        return capture(self.design, validated(CaptureTable, given | {"same_turn": same_turn}))

    def strike(self, striker: str, *, garrison: Words = (), fort: bool = False) -> Strike:
        """The chance of each number of works hits in one strike on a city."""
        given = {"striker": striker, "garrison": garrison, "fort": fort}
        return strike(self.design, validated(StrikeTable, given))

    def repair_times(self, *, hits_left: int = 1) -> RepairTimes:
        """The turns that each source of repair takes to bring each unit back to full."""
        return repair_times(self.design, hits_left)

    def radii(self) -> Radii:
        """How far each aircraft can strike and still come home."""
        return radii(self.design)

    def capacities(self) -> Capacities:
        """How many of each unit each carrier holds."""
        return capacities(self.design)

    def loading(self, carrier: str, cargo: Words, *, emplaced: bool = False) -> Loading:
        """Whether a cargo such as "2 armour, infantry" may board, unit by unit."""
        return loading(self.design, carrier, cargo, emplaced=emplaced)

    def supply(self, terrain: str, *, reading: str | None = None) -> "SupplyMap":
        """The supply zones on a map typed as text. `reading` is "tiles" or "cost"."""
        from balance.economy.supply.zones import supply_map

        return supply_map(self.design, terrain, reading=reading)

    def march(
        self, terrain: str, *, unit: str | None = None, reading: str | None = None
    ) -> "March":
        """What a unit loses to isolation on its way to the goal marked on a map."""
        from balance.economy.supply.march import march

        return march(self.design, terrain, unit=unit, reading=reading)

    def reach(self, *, distance: int | None = None) -> "Reach":
        """Each source's open-ground radii under both readings, and the loss over a distance."""
        from balance.economy.supply.reach import reach

        return reach(self.design, distance=distance)

    def cards(self, *units: str) -> "UnitCards":
        """Each unit's card: stats, role, what it counters and what counters it."""
        from balance.tuning.unit_cards import unit_cards

        return unit_cards(self.design, self.book, *units)

    def counters(self) -> "CounterWeb":
        """The counters that the documents state, against those that the odds show."""
        from balance.tuning.counters import counter_web

        return counter_web(self.design, self.book)

    def fighting_value(self) -> "FightingValue":
        """What each unit is worth in a fight for its price, beside its power index."""
        from balance.tuning.fighting_value import fighting_value

        return fighting_value(self.design)

    def doubts(self, *only: str) -> "Doubts":
        """For each verdict that read assumed values, whether any one of them could flip it."""
        from balance.tuning.doubts import doubts

        return doubts(self.design, self.book, *only)

    def content_hash(self) -> str:
        """The canonical SHA-256 of the unit set alone (US-2090)."""
        return self.design.content_hash()

    def roster(self) -> Roster:
        """Each unit's main stats, marked by provenance."""
        return Roster(self.design)

    def sources(self, *patterns: str) -> Sources:
        """Where values come from: a path, a unit, a section or a glob; by default, the rules."""
        design = self.design
        return Sources(design, design.paths(*patterns) if patterns else design.rule_paths)

    def summary(self) -> Summary:
        """What a reviewer needs first: what fails, what is known to be wrong, what is assumed."""
        return Summary(self.title, self.notice, self.variants, self.roster(), self.check())

    @property
    def controls(self) -> "Controls":
        """Notebook widgets, as in `game.controls.fight()`."""
        from balance.views.widgets import Controls

        return Controls(self.design, self.book)

    def fingerprint(self) -> str:
        """A SHA-256 of every value, source and claim, however their files are laid out."""
        design, book = self.design, self.book
        inputs = {
            "order": [design.set_id, design.units, design.rule_paths],
            "values": design.values,
            "sources": {path: asdict(source) for path, source in design.sources.items()},
            "claims": {name: dict(claim) for name, claim in book.claims.items()},
            "subjects": {name: dict(subject.table) for name, subject in book.subjects.items()},
        }
        return hashlib.sha256(json.dumps(inputs, sort_keys=True, default=str).encode()).hexdigest()

    def __repr__(self) -> str:
        return f"<{' + '.join((self.title, *self.variants))}: {len(self.units)} units>"

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()


def load(name: str | None = None, *, roster: str | PathLike[str] | None = None) -> Game:
    """Load a game from the nearest workspace, or else from the bundled ones.

    In a notebook that `balance lab` or `balance report` started, the command's `--game` is the
    default, and that game comes with the command's roster, variants and edits.
    """
    chosen = Selection.inherited()
    if name is not None and name.casefold() != chosen.game.casefold():
        chosen = Selection(name, folder=chosen.folder)
    if roster is not None:
        chosen = replace(chosen, roster=str(Path(roster).resolve()))
    return load_selection(chosen)


def load_selection(chosen: Selection) -> Game:
    folder = Path(chosen.folder or ".")
    workspace = Workspace(nearest(folder) or nearest())
    name, root = workspace.game(chosen.game)
    files = read_game(root, name, folder / chosen.roster if chosen.roster else None)
    heading = files.heading
    game = Game(name, heading.title, heading.notice, files.design, files.book, workspace)
    for variant in chosen.variants:
        game = game.variant(variant)
    return game.edit(dict(chosen.edits)) if chosen.edits else game
