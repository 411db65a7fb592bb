"""The point-buy widget: a unit, an opponent and a distance, and a stat to drag."""

import ipywidgets as widgets

from balance.apps.widgets.panel import Panel
from balance.apps.widgets.parts import caption, row
from balance.apps.widgets.sliders import StatSlider
from balance.design.design import Design
from balance.mechanics.point_buy.field import point_priced
from balance.mechanics.point_buy.worth import worth
from balance.result import Result


def point_buy_panel(design: Design, unit: str | None) -> Panel:
    """The point goes to the unit whose stats the slider drags."""
    point_priced(design)
    stats = StatSlider(design, f"{unit}.{design.system.hits_stat}" if unit else None)
    # Every value means a few hundred fights, too many to follow a drag.
    stats.slider.continuous_update = False
    opponents = [("The whole roster", ""), *((design.name(one), one) for one in design.units)]
    against = widgets.Dropdown(options=opponents, layout={"width": "180px"})
    distances = [
        ("The usual distance", ""),
        *((one, one) for one in design.system.conditions(design)),
    ]
    when = widgets.Dropdown(options=distances, layout={"width": "170px"})

    def compute() -> Result:
        return worth(stats.edited(), [stats.unit.value], against=against.value, when=when.value)

    rows = [row("Against", against, caption("When"), when)]
    return Panel(compute, rows, [against, when, stats.unit], stats)
