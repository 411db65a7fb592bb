"""Notebook widgets. Each wraps a plain function of the game, and never changes the game."""

from collections.abc import Callable
from dataclasses import dataclass

import ipywidgets as widgets

from balance.claims.book import Book
from balance.claims.check import check
from balance.claims.fights import named_fight
from balance.claims.verdict import judge
from balance.core.design import Design
from balance.core.errors import Lacking
from balance.core.fight import Words, read_conditions, read_fight
from balance.core.odds import Odds, odds
from balance.core.result import Result
from balance.laws.build_time import multipliers
from balance.laws.power import power
from balance.tuning.matchups import matchups, spotlight
from balance.tuning.roster import Roster
from balance.tuning.tornado import PERCENT, claim_named, tornado
from balance.views.panel import Conditions, Panel, StatSlider, caption, counter, row, unit_menu

_MOST_UNITS = 6


@dataclass(frozen=True)
class Controls:
    """The arguments only set where the controls start; `drag` is the slider's first path."""

    design: Design
    book: Book

    def fight(
        self, attacker: str | None = None, defender: str | None = None, *, when: Words = ()
    ) -> Panel:
        """Pick two sides, tick conditions, add guns and drag a stat, and see the odds."""
        design, pair = self.design, self._pair(attacker, defender, when)
        many, facing = counter(1, 1, _MOST_UNITS), counter(1, 1, _MOST_UNITS)
        guns, turns = counter(0, 0, _MOST_UNITS), counter(1, 1, 10)
        supporters = design.system.supporters(design)
        gun = unit_menu(design, None, among=supporters or design.units[:1])

        def compute() -> Odds:
            return pair.odds(
                many.value,
                facing.value,
                support=[gun.value] * guns.value,
                turns=turns.value if turns.value > 1 else None,
            )

        rows = [
            row("Fight", many, pair.attacker, caption("against"), facing, pair.defender),
            row("Support", guns, gun, caption("Turns"), turns)
            if supporters
            else row("Turns", turns),
            pair.conditions.row,
        ]
        return Panel(compute, rows, [*pair.inputs, many, facing, guns, gun, turns], pair.stats)

    def needed(
        self, attacker: str | None = None, defender: str | None = None, *, when: Words = ()
    ) -> Panel:
        """Pick a duel and a target win chance, and see the share and the attack that reach it."""
        pair = self._pair(attacker, defender, when)
        target = widgets.IntSlider(50, min=1, max=99, layout={"width": "300px"})
        rows = [
            row("Fight", pair.attacker, caption("against"), pair.defender),
            pair.conditions.row,
            row("Target, %", target),
        ]
        inputs = [*pair.inputs, target]
        return Panel(lambda: pair.odds().needed(f"{target.value}%"), rows, inputs, pair.stats)

    def matchups(self, *, when: Words = (), drag: str | None = None) -> Panel:
        """Tick conditions and drag a stat, and see every pairing."""
        conditions = Conditions(self.design, read_conditions(self.design, when))
        stats = StatSlider(self.design, drag)
        return Panel(
            lambda: matchups(stats.edited(), when=conditions.ticked, units=spotlight(self.design)),
            [conditions.row],
            conditions.boxes.values(),
            stats,
        )

    def multipliers(self, *, drag: str | None = None) -> Panel:
        """Drag a price, and see which multipliers the build-time law still allows."""
        return self._dragging(multipliers, drag, self.design.system.cost_stat or "")

    def power(self, *, drag: str | None = None) -> Panel:
        """Drag a stat, and see the unit move against its ceiling."""
        return self._dragging(power, drag)

    def check(self, *only: str, drag: str | None = None) -> Panel:
        """Drag a stat, and see which claims stop holding."""
        return self._dragging(lambda design: check(design, self.book, *only), drag)

    def metagame(self) -> Panel:
        """Pick a level and a theatre and drag a price, and see what is worth building."""
        from balance.views.metagame_panel import metagame_panel

        return metagame_panel(self.design)

    def worth(self, unit: str | None = None, army: str | None = None, *, size: int = 10) -> Panel:
        """Pick a unit and the army that it joins, drag a stat, and see what it is worth."""
        from balance.views.worth_panel import worth_panel

        return worth_panel(self.design, unit, army, size)

    def points(self, unit: str | None = None) -> Panel:
        """Pick a unit and an opponent and drag a stat, and see what its next point buys."""
        from balance.views.point_buy_panel import point_buy_panel

        return point_buy_panel(self.design, unit)

    def raid(self, bomber: str | None = None, target: str | None = None) -> Panel:
        """Pick bombers, a target and its damage so far, and see what one raid does."""
        from balance.views.raid_panel import raid_panel

        return raid_panel(self.design, bomber, target)

    def tornado(self, claim: str | None = None, *, drag: str | None = None) -> Panel:
        """Pick a claim and drag a stat, and see which values move that claim most."""
        design, claims = self.design, self.book.claims
        named = [claim_named(self.book, claim)] if claim else []
        checked = [name for name, one in claims.items() if not one.unchecked or name in named]
        if not checked:
            raise Lacking("This game has no claims that can be checked.")
        failing = {one.id for one in check(design, self.book).claims if one.verdict == "fails"}
        checked.sort(key=lambda name: (claims[name].is_figure, name not in failing, name))
        first = (named or checked)[0]
        menu = widgets.Dropdown(options=checked, value=first, layout={"width": "300px"})
        percent = widgets.IntSlider(PERCENT, min=5, max=50, step=5, continuous_update=False)
        stats = set(Roster(design).paths)
        read = (path for path in judge(design, self.book, first).basis.reads if path in stats)
        slider = StatSlider(design, drag or next(read, None))
        return Panel(
            lambda: tornado(slider.edited(), self.book, menu.value, percent=percent.value),
            [row("Claim", menu, caption("Move by, %"), percent)],
            [menu, percent],
            slider,
        )

    def roster(self, *, drag: str | None = None) -> Panel:
        """Drag a stat, and see it marked as edited in the roster."""
        return self._dragging(Roster, drag)

    def plan(self, *orders: str, turns: int | None = None, drag: str | None = None) -> Panel:
        """Type one or two build orders, pick the city and setup, and drag a price."""
        from balance.views.plan_panel import plan_panel

        return plan_panel(self.design, orders, turns, drag)

    def supply(self, terrain: str | None = None) -> Panel:
        """Type a map and pick a reading of Reach, and see the zones and the march."""
        from balance.views.supply_panel import supply_panel

        return supply_panel(self.design, terrain)

    def cards(self, unit: str | None = None) -> Panel:
        """Pick a unit and drag a stat, and see its card."""
        from balance.tuning.unit_cards import unit_cards

        slider = StatSlider(self.design, f"{unit or ''}.{self.design.system.hits_stat}")
        return Panel(
            lambda: unit_cards(slider.edited(), self.book, slider.unit.value),
            [],
            [slider.unit],
            slider,
        )

    def _pair(self, attacker: str | None, defender: str | None, when: Words) -> "_Pair":
        """With no units named, the controls start on the first fight that the claims name."""
        if attacker is None and defender is None:
            fight = named_fight(self.design, self.book.subjects, None)
            attacker, defender = fight.attackers[0].unit, fight.defenders[0].unit
            when = when or fight.when
        return _Pair(self.design, attacker, defender, when)

    def _dragging(self, ask: Callable[[Design], Result], drag: str | None, *stats: str) -> Panel:
        slider = StatSlider(self.design, drag, stats)
        return Panel(lambda: ask(slider.edited()), [], [], slider)


class _Pair:
    """Menus for an attacker and a defender, with conditions and a stat slider."""

    def __init__(
        self, design: Design, attacker: str | None, defender: str | None, when: Words
    ) -> None:
        self.attacker, self.defender = (
            unit_menu(design, name and design.unit(name)) for name in (attacker, defender)
        )
        self.conditions = Conditions(design, read_conditions(design, when))
        path = design.system.attack_path(design, self.attacker.value, self.defender.value)
        self.stats = StatSlider(design, path)
        self.inputs = [self.attacker, self.defender, *self.conditions.boxes.values()]

    def odds(
        self, many: int = 1, facing: int = 1, *, support: Words = (), turns: int | None = None
    ) -> Odds:
        design = self.stats.edited()
        sides = [self.attacker.value] * many, [self.defender.value] * facing
        when = self.conditions.ticked
        return odds(design, read_fight(design, *sides, when=when, support=support, turns=turns))
