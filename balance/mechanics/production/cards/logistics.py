"""Keeping units in the field: repair, endurance and transport."""

from dataclasses import replace
from itertools import groupby

from balance.design.numbers import plural
from balance.mechanics.production.endurance import Radii
from balance.mechanics.production.loading import Capacities, Loading
from balance.mechanics.production.repair import RepairTimes
from balance.render.blocks import Card, Cell, Table, Text, card
from balance.render.common import marked, rests_on, value_cell


@card.register
def _(result: RepairTimes) -> Card:
    design, lines = result.design, []
    for unit, mendings in groupby(result.mendings, lambda one: one.unit):
        lines.append([Cell(design.name(unit)), value_cell(design, f"{unit}.hits")])
        lines[-1] += [marked("" if m.turns is None else str(m.turns), m.basis) for m in mendings]
    menders = [
        f">{design.name(mender)}"
        if mender
        else f">A city of Industry {design.values['repair.cityIndustry']} or more"
        for mender in dict.fromkeys(one.mender for one in result.mendings)
    ]
    method = "Each turn must be spent in supply and without attacking. A blank cannot repair it."
    return Card(
        f"Turns to repair a unit from {plural(result.hits_left, 'hit')}",
        [Table(["Unit", ">Hits", *menders], lines), Text(method, "note"), rests_on(result.basis)],
    )


@card.register
def _(result: Radii) -> Card:
    design = result.design
    lines = [
        [Cell(design.name(one.unit))]
        + [value_cell(design, f"{one.unit}.{stat}") for stat in ("endurance", "move")]
        + [marked(str(tiles), one.basis) for tiles in (one.one_way, one.radius)]
        for one in result.aircraft
    ]
    method = "The radius is half of the flight, or all of it for a unit that its attack uses up."
    return Card(
        "How far aircraft reach, in tiles",
        [
            Table(["Unit", ">Endurance", ">Move", ">Base to base", ">Radius"], lines),
            Text(method, "note"),
            rests_on(result.basis),
        ],
    )


@card.register
def _(result: Capacities) -> Card:
    design, lines = result.design, []
    for cargo, berths in groupby(result.berths, lambda one: one.cargo):
        lines.append([Cell(design.name(cargo)), value_cell(design, f"{cargo}.slots")])
        lines[-1] += [
            replace(marked("–", one.basis), tip=one.refusal)
            if one.refusal
            else marked(str(one.fits), one.basis)
            for one in berths
        ]
    carriers = [f">{design.name(u)}" for u in dict.fromkeys(one.carrier for one in result.berths)]
    return Card(
        "How many of a unit each carrier holds",
        [
            Table(["Cargo", ">Slots", *carriers], lines),
            Text("A dash may not board. Units without slots are left out.", "note"),
            rests_on(result.basis),
        ],
    )


@card.register
def _(result: Loading) -> Card:
    design = result.design
    lines: list[list[Cell | str]] = [
        [
            design.name(one.unit),
            Cell("refused", badge="fails") if one.refusal else Cell("boards", badge="holds"),
            one.refusal or "",
            marked(f"{one.used} of {result.capacity}", result.basis),
        ]
        for one in result.cargo
    ]
    return Card(
        f"Loading one {design.name(result.carrier)}",
        [Table(["Cargo", "Result", "Why", ">Slots used"], lines), rests_on(result.basis)],
    )
