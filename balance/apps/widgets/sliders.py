"""Sliders that try out other values of a game, and list the edits in force."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from math import ceil, floor
from typing import Any

import ipywidgets as widgets

from balance.apps.widgets.parts import caption, plain_html, row, unit_menu
from balance.design.design import Design
from balance.design.stats import exact, held


class ValueSlider:
    """Menus that pick a value, and a slider that drags it. Edits add up until they are reset."""

    def __init__(
        self, design: Design, title: str, *menus: widgets.Dropdown, whole: bool = True
    ) -> None:
        self.design, self.edits = design, dict[str, int | float]()
        self.changed: Callable[[], None] = lambda: None
        self._placing = False
        kind = widgets.IntSlider if whole else widgets.FloatSlider
        self.slider = kind(readout_format=".12", layout={"width": "280px"})
        self.reset = widgets.Button(description="Reset", layout={"width": "70px"})
        self.in_force = caption("", "700px")
        self.rows = [row(title, *menus, self.slider, self.reset), row("Edits", self.in_force)]
        self._place()
        self._list_edits()
        for menu in menus:
            menu.observe(self._place, "value")
        self.slider.observe(self._dragged, "value")
        self.reset.on_click(self._clear)

    @property
    def path(self) -> str:
        raise NotImplementedError

    def ends(self, value: float) -> tuple[int, int]:
        """The slider's range for the chosen path, which has this value."""
        raise NotImplementedError

    def step(self) -> int | float:
        return 1

    def label(self, path: str) -> str:
        raise NotImplementedError

    def edited(self) -> Design:
        return self.design.edit(self.edits)

    @contextmanager
    def _moving(self) -> Iterator[None]:
        """What we do to the menus and the slider must not count as a drag."""
        self._placing = True
        try:
            yield
        finally:
            self._placing = False

    def _place(self, _: Any = None) -> None:
        if self._placing:
            return
        value = self.design.values[self.path]
        with self._moving(), self.slider.hold_trait_notifications():
            self.slider.min, self.slider.max = self.ends(value)
            self.slider.step = self.step()
            self.slider.value = self.edits.get(self.path, value)

    def _dragged(self, change: Mapping[str, Any]) -> None:
        if self._placing:
            return
        # The browser adds up steps in floats, so 0.3 may arrive as 0.30000000000000004.
        value = self.edits[self.path] = held(exact(round(change["new"], 9)))
        if value == self.design.values[self.path]:
            del self.edits[self.path]
        self._list_edits()
        self.changed()

    def _clear(self, _: Any) -> None:
        self.edits.clear()
        self._place()
        self._list_edits()
        self.changed()

    def _list_edits(self) -> None:
        edits = (
            f"{self.label(path)} {self.design.values[path]} → {value}"
            for path, value in self.edits.items()
        )
        self.in_force.value = plain_html("; ".join(edits) or "None")
        self.reset.disabled = not self.edits


class StatSlider(ValueSlider):
    """Pick a unit and a stat, and drag it."""

    def __init__(
        self, design: Design, path: str | None, stats: Iterable[str] = (), title: str = "What if"
    ) -> None:
        unit, _, stat = (path or "").partition(".")
        known = design.shown_stats
        self._stats = [one for one in stats if one in known] or list(known)
        self._lead: str | None = None
        self.unit = unit_menu(design, unit)
        self.stat = widgets.Dropdown(
            options=[(known[one].label, one) for one in self._stats],
            value=stat if stat in self._stats else self._stats[0],
            layout={"width": "116px"},
        )
        whole = all(known[one].step == 1 for one in self._stats)
        super().__init__(design, title, self.unit, self.stat, whole=whole)

    @property
    def path(self) -> str:
        return f"{self.unit.value}.{self.stat.value}"

    def ends(self, value: float) -> tuple[int, int]:
        stat = self.design.stats[self.stat.value]
        reach = max(ceil(20 * stat.step), ceil(3 * abs(value)))
        # A stat that may be negative has no useful least.
        return min(max(stat.least, -reach), floor(value)), min(stat.most, reach)

    def step(self) -> int | float:
        return held(self.design.stats[self.stat.value].step)

    def label(self, path: str) -> str:
        unit, _, stat = path.partition(".")
        return f"{self.design.name(unit)}: {self.design.stats[stat].label}"

    def offer_read(self, reads: Iterable[str]) -> None:
        """Offer the units whose stats a result read, led by the first such stat."""
        units = set(self.design.units)
        parts = (path.partition(".") for path in reads)
        read = [(unit, stat) for unit, _, stat in parts if unit in units and stat in self._stats]
        self.offer((unit for unit, _ in read), ".".join(read[0]) if read else None)

    def offer(self, units: Iterable[str], lead: str | None = None) -> None:
        """Offer only the units that bear on the result. `lead` is the path that bears most.

        The slider goes to the lead if its unit has gone, or if it was on the last lead.
        """
        units, path = list(dict.fromkeys(units)) or list(self.design.units), self.path
        if lead and (self.unit.value not in units or path == self._lead):
            path = lead
        self._lead = lead
        unit, _, stat = path.partition(".")
        with self._moving():
            options = tuple((self.design.name(one), one) for one in units)
            if options != tuple(self.unit.options):
                self.unit.options = options
            self.unit.value = unit if unit in units else units[0]
            if stat in self._stats:
                self.stat.value = stat
        self._place()
