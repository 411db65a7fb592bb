"""The parts that every notebook widget is built from."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from typing import Any

import ipywidgets as widgets

from balance.design.design import Design
from balance.design.errors import BalanceError
from balance.render.blocks import Card, Text, whole_card
from balance.render.markup import card_html
from balance.result import Result


def shown(compute: Callable[[], Result]) -> str:
    """A result as HTML, or in its place the reason that there is none."""
    try:
        return card_html(whole_card(compute()))
    except BalanceError as error:
        return card_html(Card("", [Text(str(error), "bad")]))


def caption(text: str, width: str = "auto") -> widgets.HTML:
    # Label and `description` are typeset by JupyterLab, so they cannot hold users' text.
    layout = {"width": width, "flex": "0 0 auto"}
    return widgets.HTML(f'<span class="mathjax_ignore">{escape(text)}</span>', layout=layout)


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


class StatSlider:
    """Pick a unit and a stat, and drag it. Edits add up until they are reset."""

    def __init__(self, design: Design, path: str | None, stats: Iterable[str] = ()) -> None:
        self.design, self.edits = design, dict[str, int]()
        self.changed: Callable[[], None] = lambda: None
        self._aiming = False
        unit, _, stat = (path or "").partition(".")
        offered = [one for one in stats if one in design.system.stats] or design.system.stats
        known = [(design.system.stats[one].label, one) for one in offered]
        self.unit = unit_menu(design, unit)
        self.stat = widgets.Dropdown(options=known, layout={"width": "116px"})
        if stat in dict(known).values():
            self.stat.value = stat
        self.slider = widgets.IntSlider(layout={"width": "280px"})
        self.reset = widgets.Button(description="Reset", layout={"width": "70px"})
        self.row = row("What if", self.unit, self.stat, self.slider, self.reset)
        self._aim()
        self.unit.observe(self._aim, "value")
        self.stat.observe(self._aim, "value")
        self.slider.observe(self._dragged, "value")
        self.reset.on_click(self._forget)

    @property
    def path(self) -> str:
        return f"{self.unit.value}.{self.stat.value}"

    def edited(self) -> Design:
        return self.design.edit(self.edits)

    def ends(self, value: int) -> tuple[int, int]:
        """The slider's range for the chosen stat, which has this value."""
        stat = self.design.system.stats[self.stat.value]
        return min(stat.least, value), min(stat.most, max(20, 3 * value))

    def _aim(self, _: Any = None) -> None:
        """Point the slider at the chosen stat. Moving its ends must not count as a drag."""
        if self.unit.value is None:
            return
        value, self._aiming = self.design.values[self.path], True
        with self.slider.hold_trait_notifications():
            self.slider.min, self.slider.max = self.ends(value)
            self.slider.value = self.edits.get(self.path, value)
        self._aiming = False

    def _dragged(self, change: Mapping[str, Any]) -> None:
        if not self._aiming:
            self.edits[self.path] = change["new"]
            self.changed()

    def _forget(self, _: Any) -> None:
        self.edits.clear()
        self._aim()
        self.changed()


class Panel(widgets.VBox):  # type: ignore[misc]
    """Controls above a result that redraws in place. An export shows the result alone."""

    def __init__(
        self,
        compute: Callable[[], Result],
        rows: Sequence[widgets.Widget],
        inputs: Iterable[widgets.Widget],
        stats: StatSlider | None = None,
    ) -> None:
        self.compute, self.stats, self.output = compute, stats, widgets.HTML()
        super().__init__([*rows, *([stats.row] if stats else []), self.output])
        if stats:
            stats.changed = self.redraw
        for control in inputs:
            control.observe(self.redraw, "value")
        self.redraw()

    def redraw(self, _: Any = None) -> None:
        self.output.value = shown(self.compute)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        bundle = super()._repr_mimebundle_(**options)
        return {**bundle, "text/html": self.output.value, "text/plain": "balance controls"}
