"""The metagame widget: a level, a theatre, and a price to drag."""

from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets as widgets

from balance.core.design import Design
from balance.core.result import Result
from balance.economy import ladder
from balance.tuning.metagame import theatres
from balance.tuning.metagame.armies import Arena
from balance.tuning.metagame.contests import SIZE, metagame
from balance.tuning.metagame.prices import span
from balance.views.panel import Panel, caption, row


def metagame_panel(design: Design) -> Panel:
    """One contest in full. It opens on the top level, where every unit is on offer."""
    levels = theatres.levels(design)
    level = widgets.Dropdown(
        options=[(f"Industry {one}" if one else "Every unit", one or 0) for one in levels],
        value=levels[-1] or 0,
        layout={"width": "180px"},
    )
    theatre = widgets.Dropdown(options=theatres.theatres(design), layout={"width": "120px"})
    prices, busy = _PriceSlider(design), caption("Solving…")

    def offer(_: Any = None) -> None:
        offered = theatres.on_offer(design, level.value or None)
        armed, _ = theatres.line_up(Arena(design, (), SIZE), offered, theatre.value)
        prices.offer(armed or list(design.units))

    def compute() -> Result:
        # A price far from the others makes large armies, which can take many seconds.
        busy.layout.visibility = "visible"
        try:
            edited = design.edit(prices.edits)
            return metagame(edited, industry=level.value or None, theatre=theatre.value)
        finally:
            busy.layout.visibility = "hidden"

    offer()
    for menu in (level, theatre):
        menu.observe(offer, "value")
    rows = [
        row("Where", level, theatre, busy),
        row("Price", prices.unit, prices.slider, prices.reset),
    ]
    panel = Panel(compute, rows, [level, theatre])
    prices.changed = panel.redraw
    return panel


class _PriceSlider:
    """Pick a contender and drag its price. Edits add up until they are reset."""

    def __init__(self, design: Design) -> None:
        self.design, self.edits = design, dict[str, int]()
        self.changed: Callable[[], None] = lambda: None
        self._aiming = False
        self.unit = widgets.Dropdown(layout={"width": "180px"})
        # Every price means new fights and a new equilibrium, too slow to follow a drag.
        self.slider = widgets.IntSlider(continuous_update=False, layout={"width": "420px"})
        self.reset = widgets.Button(description="Reset", layout={"width": "70px"})
        self.unit.observe(self._aim, "value")
        self.slider.observe(self._dragged, "value")
        self.reset.on_click(self._forget)

    @property
    def path(self) -> str:
        return ladder.cost_path(self.design, self.unit.value)

    def offer(self, units: list[str]) -> None:
        chosen = self.unit.value
        self.unit.options = [(self.design.name(unit), unit) for unit in units]
        self.unit.value = chosen if chosen in units else units[0]

    def _aim(self, _: Any = None) -> None:
        """Point the slider at the chosen unit. Moving its ends must not count as a drag."""
        if self.unit.value is None:
            return
        price = self.design.values[self.path]
        self._aiming = True
        with self.slider.hold_trait_notifications():
            self.slider.min, self.slider.max = span(self.design, price)
            self.slider.value = self.edits.get(self.path, price)
        self._aiming = False

    def _dragged(self, change: Mapping[str, Any]) -> None:
        if not self._aiming:
            self.edits[self.path] = change["new"]
            self.changed()

    def _forget(self, _: Any) -> None:
        self.edits.clear()
        self._aim()
        self.changed()
