"""The worth widget: a unit, the army that it joins, the ground, and a stat to drag."""

from balance.analysis.purchases.worth import worth
from balance.apps.widgets.panel import Panel
from balance.apps.widgets.parts import Conditions, caption, counter, row, unit_menu
from balance.apps.widgets.sliders import StatSlider
from balance.design.design import Design
from balance.result import Result

_MOST_UNITS = 40


def worth_panel(design: Design, unit: str | None, army: str | None, size: int) -> Panel:
    added, kind = unit_menu(design, unit), unit_menu(design, army)
    many, conditions = counter(size, 1, _MOST_UNITS), Conditions(design, ())
    stats = StatSlider(design, f"{added.value}.{design.system.cost_stat}")
    # Every step means a search over many fights, too slow to follow a drag.
    stats.slider.continuous_update = False

    def compute() -> Result:
        stats.offer([added.value, kind.value], f"{added.value}.{design.system.cost_stat}")
        armies = [[kind.value] * many.value]
        return worth(stats.edited(), added.value, armies, against=None, when=conditions.ticked)

    rows = [row("Add one", added, caption("to"), many, kind), conditions.row]
    return Panel(compute, rows, [added, kind, many, *conditions.boxes.values()], stats)
