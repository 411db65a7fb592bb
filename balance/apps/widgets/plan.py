"""The widget for build orders."""

from collections.abc import Iterable, Sequence

import ipywidgets as widgets

from balance.apps.widgets.panel import Panel
from balance.apps.widgets.parts import caption, counter, row
from balance.apps.widgets.sliders import StatSlider
from balance.combat.fight import MAX_TURNS
from balance.design.design import Design
from balance.design.errors import whole
from balance.design.names import title_of
from balance.design.sections import need
from balance.mechanics.production.plan import compare, plan
from balance.mechanics.production.schedule import PlanTable
from balance.result import Result


def plan_panel(design: Design, orders: Sequence[str], turns: int | None, drag: str | None) -> Panel:
    need(design, "production.queue", "production queue")
    typed = [*(orders or design.units[:1]), ""]
    boxes = [
        _line(text, "units and upgrades, with commas") for text in typed[: max(2, len(orders))]
    ]
    events = _line("", "such as 12: capture; 15: capture")
    city = _menu(design.tables("cities"))
    city.value = design.values["economy.referenceCity"]
    preset = _menu(design.tables("presets"), ("No preset", None))
    full = design.values["production.fullIntegration"]
    integration = counter(full, 0, full)
    length = counter(0 if turns is None else whole("turns", turns, 1, MAX_TURNS), 0, MAX_TURNS)
    prices = StatSlider(design, drag, [design.system.cost_stat or ""])

    def compute() -> Result:
        filled = {chr(ord("A") + n): box.value for n, box in enumerate(boxes) if box.value.strip()}
        tables = [
            PlanTable(
                orders=text,
                turns=length.value or None,
                events=events.value,
                city=city.value,
                preset=preset.value,
                integration=integration.value,
            )
            for text in filled.values() or [""]
        ]
        edited = prices.edited()
        played = compare(edited, tables, list(filled)) if tables[1:] else plan(edited, tables[0])
        prices.offer_read(played.basis.reads)
        return played

    rows = [
        *(row(f"Plan {chr(ord('A') + n)}", box) for n, box in enumerate(boxes)),
        row("Events", events),
        row("City", city, preset, caption("Integration"), integration),
        row("Turns", length, caption("0 plays to the end")),
    ]
    return Panel(compute, rows, [*boxes, events, city, preset, integration, length], prices)


def _line(text: str, hint: str) -> widgets.Text:
    # Half a name is an error, so wait for Enter.
    layout = {"width": "584px"}
    return widgets.Text(text, placeholder=hint, continuous_update=False, layout=layout)


def _menu(names: Iterable[str], *first: tuple[str, None]) -> widgets.Dropdown:
    options = [*first, *((title_of(name), name) for name in names)]
    return widgets.Dropdown(options=options, index=0, layout={"width": "180px"})
