"""Structures, ships built in phases, and merchant income."""

from collections.abc import Iterable
from itertools import groupby

from balance.design.numbers import amount, plural
from balance.mechanics.structures import levels
from balance.mechanics.structures.levels import StructureLevel, Structures
from balance.mechanics.structures.merchants import MerchantIncome, MerchantTrade
from balance.mechanics.structures.shipyard import Shipyard
from balance.render.blocks import Card, Cell, Fold, Table, Text, card
from balance.render.common import Row, marked, rests_on

_WORTHS = {"sold": "sale", "bought": "purchase"}


def _both(cost: int, population: int) -> str:
    return f"{amount(cost)} + {amount(population)} pop" if population else amount(cost)


def _cell(result: Structures, one: StructureLevel, text: str, *keys: str) -> Cell:
    paths = [f"structures.{one.id}.{key}" for key in keys]
    paths += [f"{one.id}.{key}" for key in keys]
    return marked(text, result.design.basis(path for path in paths if path in result.design))


def _captured(result: Structures, one: StructureLevel) -> Cell:
    if one.after_capture == one.id:
        return _cell(result, one, "kept", "captured")
    left = levels.name(result.design, one.after_capture) if one.after_capture else "destroyed"
    if not one.freed:
        return _cell(result, one, left, "captured")
    paths = ["workforce.refund", f"structures.{one.id}.captured"]
    return marked(f"{left} + {one.freed} pop", result.design.basis(paths))


def _costs(result: Structures) -> Table:
    lines: list[Row] = [
        [
            one.name,
            _cell(result, one, _both(one.cost, one.population), "cost", "population"),
            _both(one.total_cost, one.total_population),
            _cell(result, one, str(one.places or ""), "places"),
            _cell(result, one, str(one.max_damage), "maxDamage"),
            _captured(result, one),
        ]
        for one in result.levels
    ]
    columns = [">This level", ">From bare ground", ">Units a turn", ">Destroyed at", "If captured"]
    return Table(["Structure", *columns], lines)


def _paybacks(result: Structures) -> Table | None:
    lines: list[Row] = [
        [
            one.name,
            _cell(result, one, _both(one.income, one.growth), "income", "growth"),
            *("never" if turns is None else str(turns) for turns in one.payback.values()),
        ]
        for one in result.levels
        if one.income or one.growth
    ]
    columns = [
        f">Turns, pop at {amount(worth)}" if way != "free" else ">Turns, pop ignored"
        for way, worth in result.worths.items()
    ]
    return Table(["Payback", ">Yields a turn", *columns], lines) if lines else None


def _unlocks(result: Structures) -> Table:
    def names(units: Iterable[str]) -> str:
        return ", ".join(map(result.design.name, units))

    lines: list[Row] = []
    for one in result.levels:
        needs = [levels.name(result.design, n) for n in filter(None, (one.upgrades, *one.needs))]
        needs += [f"land worth {one.territory_value}"] if one.territory_value else []
        unlocks = _cell(result, one, names(one.unlocks), "unlocks")
        lines.append([one.name, ", ".join(needs), unlocks, names(one.repairs)])
    return Table(["Structure", "Needs", "Unlocks", "Repairs"], lines)


@card.register
def _(result: Structures) -> Card:
    valued = " or ".join(_WORTHS[way] for way in result.worths if way in _WORTHS)
    note = (
        "Pop is population. From bare ground counts every level below, and every structure "
        "needed beside it. Payback is the turns in which a level's added yield repays it."
    ) + (f" Population is ignored, or counted at its {valued} price." if valued else "")
    return Card(
        "Structures",
        [
            _costs(result),
            _paybacks(result),
            Fold("What each needs, unlocks and repairs", [_unlocks(result)]),
            Text(note, "note"),
            rests_on(result.basis),
        ],
    )


@card.register
def _(result: Shipyard) -> Card:
    name = result.design.name
    lines: list[Row] = [
        [
            name(one.id),
            marked(f"{one.phases} × {amount(one.cost)}", one.basis),
            marked(amount(one.total), one.basis),
            marked(", ".join(map(str, one.sunk_by)), one.basis),
        ]
        for one in result.ships
    ]
    mismatches = [
        Text(
            f"{name(one.id)}'s phases come to {amount(one.total)}, but fights count it as "
            f"{amount(one.price)}. Change phases.{one.id} or its cost.",
            "bad",
        )
        for one in result.ships
        if one.total != one.price
    ]
    columns = ["Ship", ">Phases", ">In all", "Bombing damage that destroys stage 1, 2, …"]
    note = Text("An unfinished ship cannot move or fight.", "note")
    return Card(
        "Ships built in phases", [Table(columns, lines), *mismatches, note, rests_on(result.basis)]
    )


@card.register
def _(result: MerchantIncome) -> Card:
    def kind(one: MerchantTrade) -> tuple[int, int, tuple[str, ...]]:
        return -one.income, -len(one.listed_in), one.listed_in

    lines: list[Row] = []
    for _, group in groupby(sorted(result.nations, key=kind), kind):
        first, *rest = group
        lines.append(
            [
                ", ".join(one.nation for one in (first, *rest)),
                " and ".join(first.listed_in) or "none",
                marked(str(first.income), first.basis),
                marked(plural(first.payback, "turn") if first.payback else "never", first.basis),
            ]
        )
    disputed = (
        f"The lists of favoured nations disagree on {plural(len(result.disputed), 'nation')}. "
        "merchants.favoured picks the list that counts."
    )
    return Card(
        f"What a merchant ship, at {amount(result.price)}, earns from a sea zone of its own",
        [
            Table(["Nations", "In list", ">A turn", ">Pays back in"], lines),
            Text(disputed, "note") if result.disputed else None,
            rests_on(result.basis),
        ],
    )
