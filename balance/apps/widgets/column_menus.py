"""An uploaded table as it was read, with a menu over each column."""

from collections.abc import Callable, Mapping, Sequence
from html import escape

import ipywidgets as widgets

from balance.formats.table.glimpse import Glimpse

Choices = Sequence[tuple[str, str]]

_CELL = "overflow:hidden;text-overflow:ellipsis;white-space:nowrap;line-height:1.7;padding:0 8px"
_WIDTH = "132px"


class ColumnMenus:
    """`changed` is called when the user picks from a menu. A menu's "" leaves the choice to us."""

    def __init__(self, changed: Callable[[], None]) -> None:
        self.menus: dict[str, widgets.Dropdown] = {}
        self.box = widgets.HBox(layout={"flex_flow": "row wrap", "margin": "6px 0"})
        self.box.add_class("bal-columns")
        self._changed = changed
        self._shown: tuple[Sequence[Glimpse], Choices] = (), ()
        self._readings: dict[str, widgets.HTML] = {}

    @property
    def rulings(self) -> dict[str, str]:
        return {header: menu.value for header, menu in self.menus.items() if menu.value}

    def show(self, columns: Sequence[Glimpse], choices: Choices) -> None:
        """A column that was there before keeps what was chosen for it."""
        if (columns, choices) == self._shown:
            return
        self._shown, rulings = (columns, choices), self.rulings
        self.menus, self._readings, stacks = {}, {}, []
        for header, cells in columns:
            kept = rulings.get(header) if rulings.get(header) in dict(choices).values() else ""
            menu = widgets.Dropdown(
                options=[("automatic", ""), *choices],
                value=kept,
                disabled=not header,
                layout={"width": "128px"},
            )
            menu.observe(lambda _: self._changed(), "value")
            self.menus[header], self._readings[header] = menu, _lines([""])
            parts = [_lines([header or "(no header)"], "font-weight:600"), menu]
            parts += [self._readings[header], _lines(cells)]
            stacks.append(widgets.VBox(parts, layout={"width": _WIDTH, "margin": "0 0 10px"}))
        self.box.children = stacks

    def tell(self, readings: Mapping[str, str]) -> None:
        """Say under each menu what its column was read as."""
        look = "color:var(--jp-brand-color1);border-bottom:1px solid var(--jp-border-color1)"
        for header, line in self._readings.items():
            line.value = _html([f"→ {readings[header]}" if header in readings else ""], look)


def _html(texts: Sequence[str], look: str = "") -> str:
    return "".join(
        f'<div class="mathjax_ignore" style="{_CELL};{look}" title="{escape(text)}">'
        f"{escape(text) or '&nbsp;'}</div>"
        for text in texts
    )


def _lines(texts: Sequence[str], look: str = "") -> widgets.HTML:
    return widgets.HTML(_html(texts, look), layout={"margin": "0", "overflow": "hidden"})
