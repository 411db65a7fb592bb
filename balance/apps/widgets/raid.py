"""The bombing widget: how many of which bomber, against what."""

import ipywidgets as widgets

from balance.apps.widgets.panel import Panel
from balance.apps.widgets.parts import caption, counter, row, unit_menu
from balance.design.design import Design
from balance.design.errors import Lacking
from balance.mechanics.structures.bombing import RaidTable, raid, read_target, targets
from balance.mechanics.structures.rules import need
from balance.result import Result

_MOST_BOMBERS, _MOST_DAMAGE = 20, 999


def raid_panel(design: Design, bomber: str | None, target: str | None) -> Panel:
    need(design, "bombing", "strategic bombing")
    able = list(filter(design.find_unit, design.tables("bombing.bombers")))
    known = [read_target(design, one) for one in targets(design)]
    if not able or not known:
        raise Lacking("This game has no bomber, or nothing to bomb.")
    kind, many = unit_menu(design, bomber, among=able), counter(1, 1, _MOST_BOMBERS)
    aim = widgets.Dropdown(
        options=[(one.name, one.id) for one in known],
        value=(read_target(design, target) if target else known[0]).id,
        layout={"width": "220px"},
    )
    damage = counter(0, 0, _MOST_DAMAGE)

    def compute() -> Result:
        bombers = [kind.value] * many.value
        return raid(design, RaidTable(bombers=bombers, target=aim.value, damage=damage.value))

    rows = [row("Raid", many, kind, caption("against"), aim, caption("already damaged by"), damage)]
    return Panel(compute, rows, [many, kind, aim, damage])
