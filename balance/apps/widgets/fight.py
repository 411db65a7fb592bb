"""The widgets about one fight: its odds, and what it would take to win it."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

import ipywidgets as widgets

from balance.apps.widgets.panel import Panel
from balance.apps.widgets.parts import Conditions, caption, counter, row, unit_menu
from balance.apps.widgets.sliders import StatSlider
from balance.combat.fight import MAX_SIDE, Fight, Fighter, read_fight
from balance.combat.odds import Odds, odds
from balance.combat.system import has_tactics
from balance.combat.target import Target
from balance.design.design import Design

_MOST_TURNS = 10
_MOST_LEFT = 20
_MENU = {"width": "170px"}


def _typed(units: tuple[Fighter, ...]) -> str:
    def one_group(one: Fighter, count: int) -> str:
        words = f"{count} {one.unit}@{one.hits}" if one.hits else f"{count} {one.unit}"
        return f"{words} from sea" if one.from_sea else words

    return ", ".join(one_group(one, len(list(alike))) for one, alike in groupby(units))


class _Side:
    """A count and a menu for the first units, and a box in which to type any others."""

    def __init__(self, design: Design, units: tuple[Fighter, ...], among: tuple[str, ...]) -> None:
        whole = Fighter(units[0].unit if units else among[0])
        count = next((index for index, one in enumerate(units) if one != whole), len(units))
        self.count = counter(count, 0, MAX_SIDE)
        self.unit = unit_menu(design, whole.unit, among=among)
        self.others = widgets.Text(
            _typed(units[count:]),
            placeholder=f"others, as in 2 {among[-1]}, {among[0]}",
            continuous_update=False,
            layout={"width": "380px"},
        )
        self.inputs = [self.count, self.unit, self.others]

    def row(self, title: str) -> widgets.HBox:
        return row(title, self.count, self.unit, caption("and"), self.others)

    @property
    def words(self) -> list[str]:
        return [*[self.unit.value] * self.count.value, self.others.value]


class _Tactics:
    """What the players of a stack battle choose."""

    def __init__(self, design: Design, start: Fight) -> None:
        def menu(options: Mapping[str, Any], value: Any) -> widgets.Dropdown:
            return widgets.Dropdown(options=[*options.items()], value=value, layout=_MENU)

        self.second_wave = _Side(design, start.attackers[len(start.waves[0]) :], design.units)
        counts = sorted({*range(1, _MOST_LEFT + 1), start.retreat or 1} - {"best"})
        retreats = {"never": 0, "when that is best": "best"} | {f"at {n} left": n for n in counts}
        self.retreat = menu(retreats, start.retreat or 0)
        losses = {"weakest first": "", "in the order typed": "given", "as TripleA does": "engine"}
        order = "given" if start.losses_given else "engine" if start.losses_engine else ""
        self.losses = menu(losses, order)
        self.keep_land = widgets.Checkbox(
            start.keep_land, description="keep a land unit", indent=False
        )
        divers = {"nobody": "", "attackers": "attacker", "defenders": "defender", "both": "both"}
        self.submerge = menu(divers, "both" if start.submerge[1:] else "".join(start.submerge))
        self.inputs = [self.retreat, self.losses, self.keep_land, self.submerge]
        self.inputs += self.second_wave.inputs

    def rows(self) -> list[widgets.HBox]:
        return [
            self.second_wave.row("Second wave"),
            row("Retreat", self.retreat, caption("Submerge"), self.submerge),
            row("Losses", self.losses, self.keep_land),
        ]

    @property
    def options(self) -> dict[str, Any]:
        return {
            "retreat": self.retreat.value or None,
            "losses": self.losses.value or None,
            "keep_land": self.keep_land.value,
            "submerge": self.submerge.value or None,
            "second_wave": self.second_wave.words,
        }


def leading_stat(design: Design, fight: Fight) -> str:
    """The path of the first attacker's attack on the first defender."""
    leaders = fight.attackers[0].unit, fight.defenders[0].unit
    return design.system.attack_path(design, *leaders, fight.when)


def _follow(stats: StatSlider, fight: Fight) -> None:
    fighters = (*fight.attackers, *fight.defenders, *fight.support)
    stats.offer((one.unit for one in fighters), leading_stat(stats.design, fight))


def fight_panel(design: Design, start: Fight) -> Panel:
    system = design.system
    sides = {"Attackers": start.waves[0], "Defenders": start.defenders}
    armies = {title: _Side(design, units, design.units) for title, units in sides.items()}
    if supporters := system.supporters(design):
        armies["Support"] = _Side(design, start.support, supporters)
    limits = sorted({*range(1, _MOST_TURNS + 1), start.turns or 1})
    turns = widgets.Dropdown(
        options=[("as the rules say", 0), *((str(limit), limit) for limit in limits)],
        value=start.turns or 0,
        layout={"width": "150px"},
    )
    in_order = widgets.Checkbox(
        start.losses_given, description="lose units in the order typed", indent=False
    )
    tactics = _Tactics(design, start) if has_tactics(system) else None
    conditions = Conditions(design, start.when)
    stats = StatSlider(design, leading_stat(design, start))

    def compute() -> Odds:
        attackers, defenders, *support = (army.words for army in armies.values())
        edited = stats.edited()
        fight = read_fight(
            edited,
            attackers,
            defenders,
            when=conditions.ticked,
            support=support[0] if support else (),
            turns=turns.value or None,
            **(tactics.options if tactics else {"losses": "given" if in_order.value else None}),
        )
        _follow(stats, fight)
        return odds(edited, fight)

    rows = [army.row(title) for title, army in armies.items()]
    options = [turns, in_order] if system.sheet.army > 1 and not tactics else [turns]
    rows.append(row(f"{system.terms.turn.title()}s", *options))
    inputs = [one for army in armies.values() for one in army.inputs]
    inputs += [turns, in_order, *conditions.boxes.values()]
    if tactics:
        rows += tactics.rows()
        inputs += tactics.inputs
    return Panel(compute, [*rows, conditions.row], inputs, stats)


def needed_panel(design: Design, start: Fight) -> Panel:
    attacker, defender = (unit_menu(design, s[0].unit) for s in (start.attackers, start.defenders))
    conditions = Conditions(design, start.when)
    stats = StatSlider(design, leading_stat(design, start))
    target = widgets.IntSlider(50, min=1, max=99, layout={"width": "300px"})

    def compute() -> Target:
        edited = stats.edited()
        fight = read_fight(edited, [attacker.value], [defender.value], when=conditions.ticked)
        _follow(stats, fight)
        return odds(edited, fight).needed(f"{target.value}%")

    rows = [
        row("Fight", attacker, caption("against"), defender),
        conditions.row,
        row("Target, %", target),
    ]
    return Panel(compute, rows, [attacker, defender, target, *conditions.boxes.values()], stats)
