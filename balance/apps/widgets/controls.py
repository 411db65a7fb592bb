"""Notebook widgets. Each wraps a plain function of the game, and never changes the game."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import ipywidgets as widgets

from balance.analysis.matchups.table import matchups, spotlight
from balance.analysis.roster.roster import Roster
from balance.analysis.sensitivity import PERCENT
from balance.analysis.sensitivity.tornado import claim_named, tornado
from balance.apps.widgets.fight import fight_panel, leading_stat, needed_panel
from balance.apps.widgets.panel import Panel
from balance.apps.widgets.parts import Conditions, caption, row, slider
from balance.apps.widgets.sliders import StatSlider
from balance.claims.book import Book
from balance.claims.check import check
from balance.claims.fights import named_fight
from balance.claims.verdict import judge
from balance.combat.fight import Fight, Words, read_conditions, read_fight
from balance.design.design import Design
from balance.design.errors import Lacking
from balance.mechanics.laws.build_time import multipliers
from balance.mechanics.laws.power import power
from balance.result import Result

if TYPE_CHECKING:
    from balance.mechanics.campaign.replay import Replay


@dataclass(frozen=True)
class Controls:
    """The arguments only set where the controls start; `drag` is the slider's first path."""

    design: Design
    book: Book

    def fight(
        self, attacker: str | None = None, defender: str | None = None, *, when: Words = ()
    ) -> Panel:
        """Pick two armies, tick conditions, add support and drag a stat, and see the odds."""
        return fight_panel(self.design, self._start(attacker, defender, when))

    def needed(
        self, attacker: str | None = None, defender: str | None = None, *, when: Words = ()
    ) -> Panel:
        """Pick a duel and a target win chance, and see what reaches it."""
        return needed_panel(self.design, self._start(attacker, defender, when))

    def matchups(self, *, when: Words = (), drag: str | None = None) -> Panel:
        """Tick conditions and drag a stat, and see every pairing."""
        conditions = Conditions(self.design, read_conditions(self.design, when))
        stats = self._slider(drag)
        stats.offer(spotlight(self.design))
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

    def replay(self, replay: "Replay") -> Panel:
        """Drag through the turns of a game that `game.replay()` gave."""
        turn = slider(len(replay.turns) // 2, 0, len(replay.turns) - 1)
        return Panel(lambda: replay.at(turn.value), [row("Turn", turn)], [turn])

    def metagame(self) -> Panel:
        """Pick a level and a theatre and drag a price, and see what is worth building."""
        from balance.apps.widgets.metagame import metagame_panel

        return metagame_panel(self.design)

    def worth(self, unit: str | None = None, army: str | None = None, *, size: int = 10) -> Panel:
        """Pick a unit and the army that it joins, drag a stat, and see what it is worth."""
        from balance.apps.widgets.worth import worth_panel

        return worth_panel(self.design, unit, army, size)

    def points(self, unit: str | None = None) -> Panel:
        """Pick a unit and an opponent and drag a stat, and see what its next point buys."""
        from balance.apps.widgets.point_buy import point_buy_panel

        return point_buy_panel(self.design, unit)

    def raid(self, bomber: str | None = None, target: str | None = None) -> Panel:
        """Pick bombers, a target and its damage so far, and see what one raid does."""
        from balance.apps.widgets.raid import raid_panel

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
        reads = judge(design, self.book, first).basis.reads
        stats = set(Roster(design).paths)
        slider = StatSlider(design, drag or next((path for path in reads if path in stats), None))

        def compute() -> Result:
            slider.offer_read(judge(slider.edited(), self.book, menu.value).basis.reads)
            return tornado(slider.edited(), self.book, menu.value, percent=percent.value)

        return Panel(
            compute,
            [row("Claim", menu, caption("Move by, %"), percent)],
            [menu, percent],
            slider,
        )

    def roster(self, *, drag: str | None = None) -> Panel:
        """Drag a stat, and see it marked as edited in the roster."""
        return self._dragging(Roster, drag)

    def plan(self, *orders: str, turns: int | None = None, drag: str | None = None) -> Panel:
        """Type one or two build orders, pick the city and setup, and drag a price."""
        from balance.apps.widgets.plan import plan_panel

        return plan_panel(self.design, orders, turns, drag)

    def supply(self, terrain: str | None = None) -> Panel:
        """Type a map and pick a reading of Reach, and see the zones and the march."""
        from balance.apps.widgets.supply import supply_panel

        return supply_panel(self.design, terrain)

    def cards(self, unit: str | None = None) -> Panel:
        """Pick a unit and drag a stat, and see its card."""
        from balance.analysis.roster.unit_cards import unit_cards

        slider = self._slider(f"{unit or ''}.{self.design.system.hits_stat}")
        return Panel(
            lambda: unit_cards(slider.edited(), self.book, slider.unit.value),
            [],
            [slider.unit],
            slider,
        )

    def _start(self, attacker: str | None, defender: str | None, when: Words) -> Fight:
        """With no units named, the controls start on the first fight that the claims name."""
        design = self.design
        if attacker is None and defender is None:
            fight = named_fight(design, self.book.subjects, None)
            return replace(fight, when=read_conditions(design, when) or fight.when)
        return read_fight(
            design, attacker or design.units[:1], defender or design.units[:1], when=when
        )

    def _slider(self, drag: str | None, *stats: str) -> StatSlider:
        """Unless the game has the unit to `drag`, it starts on one that is known to fight."""
        if not self.design.find_unit((drag or "").partition(".")[0]):
            drag = leading_stat(self.design, self._start(None, None, ()))
        return StatSlider(self.design, drag, stats)

    def _dragging(self, ask: Callable[[Design], Result], drag: str | None, *stats: str) -> Panel:
        slider = self._slider(drag, *stats)
        return Panel(lambda: ask(slider.edited()), [], [], slider)
