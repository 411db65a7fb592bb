"""The metagame widget: a level, a theatre, and a price to drag."""

from typing import Any

import ipywidgets as widgets

from balance.analysis.metagame import SIZE, theatres
from balance.analysis.metagame.contests import metagame
from balance.analysis.metagame.equal_budgets import EqualBudgets
from balance.analysis.metagame.prices import span
from balance.apps.widgets.panel import Panel
from balance.apps.widgets.parts import row
from balance.apps.widgets.sliders import StatSlider
from balance.combat.trials import Trials
from balance.design.design import Design
from balance.result import Result


def metagame_panel(design: Design) -> Panel:
    """One contest in full. It opens on the top level, where every unit is on offer."""
    levels = theatres.levels(design)
    level = widgets.Dropdown(
        options=[(f"Industry {one}" if one else "Every unit", one or 0) for one in levels],
        value=levels[-1] or 0,
        layout={"width": "180px"},
    )
    theatre = widgets.Dropdown(options=theatres.theatres(design), layout={"width": "120px"})
    prices = _PriceSlider(design)

    def offer(_: Any = None) -> None:
        offered = theatres.on_offer(design, level.value or None)
        armed, _ = theatres.line_up(
            EqualBudgets(design, (), SIZE, Trials(design)), offered, theatre.value
        )
        prices.offer(armed or list(design.units))

    def compute() -> Result:
        return metagame(prices.edited(), industry=level.value or None, theatre=theatre.value)

    offer()
    for menu in (level, theatre):
        menu.observe(offer, "value")
    return Panel(compute, [row("Where", level, theatre)], [level, theatre], prices)


class _PriceSlider(StatSlider):
    """Pick a contender and drag its price."""

    def __init__(self, design: Design) -> None:
        super().__init__(design, None, [design.system.cost_stat or ""], "Price")
        # Every price means new fights and a new equilibrium, too slow to follow a drag.
        self.slider.continuous_update, self.slider.layout.width = False, "420px"

    def ends(self, value: float) -> tuple[int, int]:
        return span(int(value))
