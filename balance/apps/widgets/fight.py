"""The widgets about one fight: its odds, and what it would take to win it."""

from itertools import groupby

import ipywidgets as widgets

from balance.apps.widgets.panel import Panel
from balance.apps.widgets.parts import Conditions, caption, counter, row, unit_menu
from balance.apps.widgets.sliders import StatSlider
from balance.combat.fight import MAX_SIDE, Fight, Fighter, read_fight
from balance.combat.odds import Odds, odds
from balance.combat.target import Target
from balance.design.design import Design

_MOST_TURNS = 10


def _typed(units: tuple[Fighter, ...]) -> str:
    groups = ((len(list(alike)), one) for one, alike in groupby(units))
    return ", ".join(
        f"{count} {one.unit}@{one.hits}" if one.hits else f"{count} {one.unit}"
        for count, one in groups
    )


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


def leading_stat(design: Design, fight: Fight) -> str:
    """The path of the first attacker's attack on the first defender."""
    leaders = fight.attackers[0].unit, fight.defenders[0].unit
    return design.system.attack_path(design, *leaders, fight.when)


def _follow(stats: StatSlider, fight: Fight) -> None:
    fighters = (*fight.attackers, *fight.defenders, *fight.support)
    stats.offer((one.unit for one in fighters), leading_stat(stats.design, fight))


def fight_panel(design: Design, start: Fight) -> Panel:
    system = design.system
    sides = {"Attackers": start.attackers, "Defenders": start.defenders}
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
            losses="given" if in_order.value else None,
        )
        _follow(stats, fight)
        return odds(edited, fight)

    rows = [army.row(title) for title, army in armies.items()]
    options = [turns, in_order] if system.sheet.army > 1 else [turns]
    rows.append(row(f"{system.terms.turn.title()}s", *options))
    inputs = [one for army in armies.values() for one in army.inputs]
    inputs += [turns, in_order, *conditions.boxes.values()]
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
