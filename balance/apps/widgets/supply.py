"""The supply widget: a map to type on, the reading, and a Reach to drag."""

from inspect import cleandoc

import ipywidgets as widgets

from balance.apps.widgets.panel import Panel
from balance.apps.widgets.parts import caption, row
from balance.apps.widgets.sliders import ValueSlider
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
        return ask(reaches.edited(), area.value, reading=reading.value)

    rows = [
        row("Map", area, widgets.HTML(_FIXED_WIDTH)),
        row("", caption(f"Click outside the map to redraw. Letters: {legend}.", "720px")),
        row("Reading", reading),
    ]
    return Panel(compute, rows, [area, reading], reaches)


def _blank_map(design: Design) -> str:
    """Open ground in the game's own letters, with its first city class and a goal."""
    ground = design.values[f"terrain.{values.open_ground(design)}.symbol"]
    city = values.legend(design).cities[0][0]
    middle = ground * 3 + city + ground * 13 + GOAL + ground * 6
    return "\n".join([*[ground * len(middle)] * 3, middle, *[ground * len(middle)] * 3])


class _ReachSlider(ValueSlider):
    """Pick a source and drag its Reach."""

    def __init__(self, design: Design) -> None:
        sources = (*values.city_classes(design), values.DEPOT_SOURCE)
        self._names = {values.reach_path(source): title_of(source) for source in sources}
        self._names["supply.railhead"] = "Railhead bonus"
        self.source = widgets.Dropdown(
            options=[(name, path) for path, name in self._names.items()], layout={"width": "220px"}
        )
        super().__init__(design, "Reach", self.source)
        self.slider.continuous_update = False

    @property
    def path(self) -> str:
        return str(self.source.value)

    def ends(self, value: float) -> tuple[int, int]:
        # Far enough to restate a Reach as its cost on open ground.
        return 0, min(MOST_REACH, max(20, 5 * int(value)))

    def label(self, path: str) -> str:
        return self._names[path]
