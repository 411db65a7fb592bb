"""Ways to attack one defender, side by side."""

from balance.analysis.matchups.approaches import Approach, Approaches
from balance.design.numbers import Number, amount, fixed, percent
from balance.render.blocks import Card, Cell, Table, Text, card
from balance.render.common import damage_rule, marked, rests_on

_COLUMNS = ["Attack with", ">Price", ">Beyond the first", ">Wins", ">Price lost"]


@card.register
def _(compared: Approaches) -> Card:
    lines = [
        [
            Cell(one.name),
            marked(amount(one.price), one.price_basis),
            marked(_signed(one.extra) if index else "", one.price_basis),
            marked(percent(one.odds.win, 1), one.odds.basis, _interval(one)),
            marked(fixed(one.lost, 0), one.basis),
        ]
        for index, one in enumerate(compared.approaches)
    ]
    methods = " and ".join(sorted({one.odds.method for one in compared.approaches}))
    note = (
        f"Price lost is a mean over every ending. {damage_rule(compared.design)} "
        f"Support is paid for but takes no losses. Method: {methods}."
    )
    table = Table(_COLUMNS, lines)
    if not compared.design.has_prices:
        table, note = table.only("Attack with", ">Wins"), f"Method: {methods}."
    return Card(
        f"Ways to attack {compared.target}",
        [
            table,
            *(Text(one, "assumed") for one in compared.warnings),
            Text(note, "note"),
            rests_on(compared.basis),
        ],
    )


def _signed(price: Number) -> str:
    return f"+{amount(price)}" if price >= 0 else amount(price)


def _interval(approach: Approach) -> str:
    ends = approach.odds.outcome.interval()
    return f"sampled: {percent(ends[0], 1)} to {percent(ends[1], 1)}" if ends else ""
