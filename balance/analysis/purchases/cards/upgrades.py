"""What variants do to the worth of units."""

from itertools import groupby

from balance.analysis.purchases.cards.purchases import WORTH, worth_text
from balance.analysis.purchases.upgrades import Appraisal, Upgrade, Upgrades
from balance.combat.fight import side_name
from balance.design.numbers import amount
from balance.render.blocks import Card, Cell, Table, Text, card
from balance.render.common import Row, left_out, listing, marked, rests_on


def _figures(one: Appraisal) -> list[str]:
    gains = one.attacking, one.defending
    return [amount(one.price), *(worth_text(gain, places=1) if gain else "" for gain in gains)]


def _row(result: Upgrades, one: Upgrade) -> Row:
    def cell(before: str, after: str) -> Cell:
        if before == after:
            return marked(before, result.basis) if before else Cell("")
        return marked(f"{before or 'none'} → {after or 'none'}", result.basis)

    return [result.design.name(one.unit), *map(cell, _figures(one.before), _figures(one.after))]


@card.register
def _(result: Upgrades) -> Card:
    design, lines = result.design, list[Row | str]()
    for variant, its in groupby(result.changes, lambda one: one.variant):
        lines += [variant, *(_row(result, one) for one in its)]
    against = f" against {side_name(design, result.enemy)}" if result.enemy else ""
    idle = f"No difference to these fights: {listing(result.idle, 20)}."
    unsteady = (
        "These also change the army or its enemy, and so the measure itself: "
        f"{listing(result.unsteady, 20)}. Try another army."
    )
    return Card(
        f"What variants do to a unit's worth to {side_name(design, result.army)}{against}",
        [
            Table(["Unit", ">Price", ">Worth attacking", ">Worth defending"], lines)
            if lines
            else None,
            Text(idle) if result.idle else None,
            Text(unsteady, "assumed") if result.unsteady else None,
            left_out(design, result.left_out),
            Text(f"{WORTH} The ground is open. Method: {result.method}.", "note"),
            rests_on(result.basis),
        ],
    )
