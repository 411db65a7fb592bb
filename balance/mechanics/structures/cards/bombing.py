"""Strategic bombing: one raid in full, or the same bombers against every target."""

from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from balance.combat.fight import Fighter, side_name
from balance.design.design import Design
from balance.design.numbers import fixed, number, percent, plural
from balance.mechanics.structures.bombing import Raid, Raids
from balance.render import palette
from balance.render.blocks import Card, Cell, Figure, Fold, Table, Text, Tiles, card
from balance.render.common import legend_above, listing, marked, percent_axis, rests_on

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _bombers(design: Design, units: tuple[str, ...]) -> str:
    return side_name(design, tuple(map(Fighter, units)))


@card.register
def _(raid: Raid) -> Card:
    target, basis = raid.target, raid.basis
    tiles = [
        ("Destroyed", marked(percent(raid.destroyed), basis, f"at {target.destroyed_at} damage"))
    ]
    if target.disabled_at:
        detail = f"at {target.disabled_at} or more"
        tiles.append(("Out of action", marked(percent(raid.disabled), basis, detail)))
    worth = f"on average, worth {number(raid.price_lost, 1)}"
    tiles += [
        ("Damage", marked(number(raid.mean_damage, 2), basis, "on average")),
        ("Bombers lost", marked(number(raid.bombers_lost, 2), basis, worth)),
    ]
    fire = (
        f"The target first rolls {plural(raid.flak.dice, 'die', 'dice')}. A die hits "
        f"{raid.flak.chance} of the time, and a bomber that is shot down drops nothing."
        if raid.flak.dice
        else "The target has no anti-air."
    )
    chances = ", ".join(f"{done}: {percent(p, 1)}" for done, p in raid.damage.items())
    lost = Table([">Bombers lost", ">Chance"], [[str(n), percent(p)] for n, p in raid.lost.items()])
    says = "The chance of each amount of damage"
    return Card(
        f"{_bombers(raid.design, raid.bombers)} against {target.name}"
        + (f", already on {raid.start} damage" if raid.start else ""),
        [
            Tiles(tiles),
            Figure(says, partial(_draw, raid), 2.3, text=f"{says}. {chances}"),
            Fold("The chance of each loss", [lost]) if len(raid.lost) > 1 else None,
            Text(f"{fire} Damage past destruction is wasted. Solved in exact fractions.", "note"),
            rests_on(basis),
        ],
    )


def _draw(raid: Raid, ax: "Axes") -> None:
    from matplotlib.ticker import MaxNLocator

    most, limit = raid.target.destroyed_at, raid.target.disabled_at or raid.target.destroyed_at
    bands = [
        ("standing", 0, limit, palette.SKY),
        ("out of action", limit, most, palette.ORANGE),
        ("destroyed", most, most + 1, palette.VERMILION),
    ]
    for label, low, high, colour in bands:
        if bars := {n: float(p) for n, p in raid.damage.items() if low <= n + raid.start < high}:
            ax.bar(list(bars), list(bars.values()), color=colour, label=label)
    ax.set(xlabel="Damage done", ylabel="Chance" + ("†" if raid.basis.assumed else ""))
    ax.xaxis.set_major_locator(MaxNLocator(20, integer=True, min_n_ticks=1))
    percent_axis(ax.yaxis)
    ax.grid(axis="y")
    legend_above(ax)


@card.register
def _(result: Raids) -> Card:
    def kind(raid: Raid) -> tuple[bool, int, int]:
        return not raid.target.fires, raid.target.destroyed_at, raid.target.disabled_at or 0

    lines: list[list[Cell | str]] = []
    for _, group in groupby(sorted(result.raids, key=kind), kind):
        first, *rest = group
        figures = (
            percent(first.destroyed, 1),
            percent(first.disabled, 1) if first.target.disabled_at else "",
            fixed(first.mean_damage, 1),
            fixed(first.price_lost, 1),
        )
        names = listing(one.target.name for one in (first, *rest))
        lines.append([names, str(first.target.destroyed_at)])
        lines[-1] += [marked(figure, first.basis) for figure in figures]
    columns = [
        ">Destroyed at",
        ">Destroyed",
        ">Out of action",
        ">Damage",
        ">Bombers lost, in price",
    ]
    note = "Each row is one raid on one undamaged target. Damage and losses are means."
    return Card(
        f"What {_bombers(result.design, result.bombers)} can destroy in one raid",
        [
            Table(["Target", *columns], lines),
            Text(f"{note} Solved in exact fractions.", "note"),
            rests_on(result.basis),
        ],
    )
