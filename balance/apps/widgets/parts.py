"""The small controls that notebook widgets are built from."""

from collections.abc import Iterable, Sequence
from html import escape

import ipywidgets as widgets

from balance.design.design import Design


def plain_html(text: str) -> str:
    return f'<span class="mathjax_ignore">{escape(text)}</span>'


def caption(text: str, width: str = "auto") -> widgets.HTML:
    # Label and `description` are typeset by JupyterLab, so they cannot hold users' text.
    return widgets.HTML(plain_html(text), layout={"width": width, "flex": "0 0 auto"})


def row(title: str, *parts: widgets.Widget) -> widgets.HBox:
    layout = {"flex_flow": "row wrap", "align_items": "center"}
    return widgets.HBox([caption(title, "84px"), *parts], layout=layout)


def unit_menu(design: Design, unit: str | None, *, among: Iterable[str] = ()) -> widgets.Dropdown:
    """A menu of units. A unit that this roster lacks gives way to the first."""
    units = list(among or design.units)
    chosen = design.find_unit(unit or "")
    return widgets.Dropdown(
        options=[(design.name(one), one) for one in units],
        value=chosen if chosen in units else units[0],
        layout={"width": "180px"},
    )


def counter(value: int, least: int, most: int) -> widgets.BoundedIntText:
    return widgets.BoundedIntText(value, min=least, max=most, layout={"width": "56px"})


def slider(value: int, least: int, most: int) -> widgets.IntSlider:
    layout = {"width": "520px"}
    return widgets.IntSlider(value, min=least, max=most, continuous_update=False, layout=layout)


class Conditions:
    """A tick box for each of the game's conditions."""

    def __init__(self, design: Design, ticked: Sequence[str]) -> None:
        self.boxes = {
            name: widgets.Checkbox(
                name in ticked,
                description=name,
                tooltip=says,
                indent=False,
                layout={"width": "auto"},
            )
            for name, says in design.system.conditions(design).items()
        }
        for box in self.boxes.values():
            box.layout.margin = "2px 14px 2px 2px"
        self.row = row("Conditions", *self.boxes.values())

    @property
    def ticked(self) -> list[str]:
        return [name for name, box in self.boxes.items() if box.value]
