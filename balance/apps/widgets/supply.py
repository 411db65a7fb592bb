"""The supply widget: a map to type on, the reading, and a Reach to drag."""

from collections.abc import Callable, Mapping
from inspect import cleandoc
from typing import Any

import ipywidgets as widgets

from balance.apps.widgets.panel import Panel, caption, row
from balance.design.design import Design
from balance.design.names import title_of
from balance.mechanics.supply import values
from balance.mechanics.supply.cards.zones import READINGS
from balance.mechanics.supply.letters import GOAL
from balance.mechanics.supply.march import march
from balance.mechanics.supply.rules import MOST_REACH
from balance.mechanics.supply.typed_map import read_map
from balance.mechanics.supply.zones import supply_map
from balance.result import Result

# A text area has no setting for its font, and a map only lines up in a fixed-width one.
_FIXED_WIDTH = (
    "<style>.bal-map.bal-map textarea"
    "{font-family:monospace;white-space:pre;line-height:1.25;letter-spacing:.25em}</style>"
)


def supply_panel(design: Design, terrain: str | None) -> Panel:
    """The zones of the map in the text area, and the march if it has a goal."""
    legend = values.legend(design)
    if terrain is None:
        terrain = _blank_map(design)
    elif not isinstance(terrain, str):
        read_map(terrain, legend)  # It says what is wrong; a fault in text is shown in place.
    text = cleandoc("\n" + "\n".join(terrain.splitlines())).strip()
    area = widgets.Textarea(
        text,
        rows=min(24, text.count("\n") + 2),
        # Half-typed rows are ragged, so each keystroke would flash an error.
        continuous_update=False,
        layout={"width": "720px", "max_width": "100%"},
    ).add_class("bal-map")
    reading = widgets.Dropdown(
        options=[(says, name) for name, says in READINGS.items()],
        value=design.values["supply.reading"],
        layout={"width": "220px"},
    )
    reaches = _ReachSlider(design)

    def compute() -> Result:
        ask = march if GOAL in area.value else supply_map
        return ask(design.edit(reaches.edits), area.value, reading=reading.value)

    rows = [
        row("Map", area, widgets.HTML(_FIXED_WIDTH)),
        row("", caption(f"Click outside the map to redraw. Letters: {legend}.", "720px")),
        row("Reading", reading),
        row("Reach", reaches.source, reaches.slider, reaches.reset),
    ]
    panel = Panel(compute, rows, [area, reading])
    reaches.changed = panel.redraw
    return panel


def _blank_map(design: Design) -> str:
    """Open ground in the game's own letters, with its first city class and a goal."""
    ground = design.values[f"terrain.{values.open_ground(design)}.symbol"]
    city = values.legend(design).cities[0][0]
    middle = ground * 3 + city + ground * 13 + GOAL + ground * 6
    return "\n".join([*[ground * len(middle)] * 3, middle, *[ground * len(middle)] * 3])


class _ReachSlider:
    """Pick a source and drag its Reach. Edits add up until they are reset."""

    def __init__(self, design: Design) -> None:
        self.design, self.edits = design, dict[str, int]()
        self.changed: Callable[[], None] = lambda: None
        self._aiming = False
        sources = (*values.city_classes(design), values.DEPOT_SOURCE)
        paths = [(title_of(source), values.reach_path(source)) for source in sources]
        self.source = widgets.Dropdown(
            options=[*paths, ("Railhead bonus", "supply.railhead")], layout={"width": "220px"}
        )
        self.slider = widgets.IntSlider(continuous_update=False, layout={"width": "280px"})
        self.reset = widgets.Button(description="Reset", layout={"width": "70px"})
        self._aim()
        self.source.observe(self._aim, "value")
        self.slider.observe(self._dragged, "value")
        self.reset.on_click(self._forget)

    def _aim(self, _: Any = None) -> None:
        """Point the slider at the chosen source. Moving its end must not count as a drag."""
        reach = self.design.values[self.source.value]
        self._aiming = True
        # Far enough to restate a Reach as its cost on open ground.
        self.slider.max = min(MOST_REACH, max(20, 5 * reach))
        self.slider.value = self.edits.get(self.source.value, reach)
        self._aiming = False

    def _dragged(self, change: Mapping[str, Any]) -> None:
        if not self._aiming:
            self.edits[self.source.value] = change["new"]
            self.changed()

    def _forget(self, _: Any) -> None:
        self.edits.clear()
        self._aim()
        self.changed()
