"""What a point buys in each stat, the strongest design, and proposed prices."""

from functools import partial
from typing import TYPE_CHECKING, Any

from balance.design.design import Design
from balance.design.numbers import amount, fixed, number, percent, plural
from balance.mechanics.point_buy.immunity import Immunity
from balance.mechanics.point_buy.repricing import Repricing
from balance.mechanics.point_buy.strongest import Strongest
from balance.mechanics.point_buy.worth import UNFAIR, PointWorth, StatWorth
from balance.render import palette
from balance.render.blocks import Card, Cell, Figure, Fold, Table, Text, Tiles, card
from balance.render.common import Row, legend_above, listing, marked, name_rows, rests_on, where

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BADGES = {"overpowered": "fails", "fair": "holds", "weak": "erratum", "idle": "unchecked"}
_VERDICTS = {"idle": "buys nothing here"}


def _label(design: Design, stat: str) -> str:
    return design.stats[stat].label


def _points(gain: float) -> str:
    if abs(gain) < 0.0005:
        return number(gain * 100, 1)
    return f"{'+' if gain > 0 else '−'}{fixed(abs(gain) * 100, 1)}"


def _measure(design: Design, opponents: tuple[str, ...]) -> str:
    whole = len(opponents) == len(design.units)
    against = "each unit of the roster" if whole else listing(map(design.name, opponents))
    return (
        f"The win chance is the mean of attacking and defending, one on one, against {against}. "
        "It is solved in floats, without sampling."
    )


@card.register
def _(result: PointWorth) -> Card:
    design, basis = result.design, result.basis
    table: list[Row] = [
        [
            _label(design, one.stat).capitalize(),
            marked(_points(one.gain), basis),
            amount(one.price),
            "" if one.fair_price is None else marked(number(one.fair_price, 2), basis),
            _verdict(one),
        ]
        for one in result.stats
    ]
    by_unit = [
        [_label(design, one.stat).capitalize(), *map(_points, one.gains.values())]
        for one in result.stats
    ]
    note = (
        f"{_measure(design, result.opponents)} Gains are in percentage points. A fair price buys "
        f"as much as the average point spent, and a stat is overpowered or weak at {UNFAIR} times "
        "or more from it."
    )
    unread = listing((_label(design, stat) for stat in result.unread), 12)
    who = design.name(result.units[0]) if len(result.units) == 1 else "the average unit"
    height = 1.1 + 0.27 * len(result.stats)
    return Card(
        f"What one more point buys {who}{where(result.when)}",
        [
            *_findings(result),
            Figure("The win chance that one point buys", partial(_gains, result), height),
            Table(["Stat", ">Win chance gained", ">Price", ">Fair price", "Verdict"], table),
            Fold(
                "By unit", [Table(["Stat", *(f">{design.name(u)}" for u in result.units)], by_unit)]
            )
            if len(result.units) > 1
            else None,
            Text(note + (f" These fights do not use {unread}." if unread else ""), "note"),
            rests_on(basis),
        ],
    )


def _verdict(one: StatWorth) -> Cell:
    wall = one.immunity if one.immunity_is_affordable else None
    text, detail = _VERDICTS.get(one.verdict, one.verdict), wall and f"unbeatable at {wall.value}"
    return Cell(text, badge=_BADGES[one.verdict], detail=detail or "")


def _findings(result: PointWorth) -> list[Text]:
    bargains = [_bargain(result, one) for one in result.stats if one.verdict == "overpowered"]
    walls = [
        _wall(result, one, one.immunity)
        for one in result.stats
        if one.immunity and one.immunity_is_affordable
    ]
    usual = f"a usual budget of {amount(result.budget)} points"
    groups = {
        "The prices are not fair. These stats break the game by being too cheap:": bargains,
        f"These break the game by making a unit unbeatable within {usual}:": walls,
    }
    return [
        Text("\n".join((heading, *lines)), "bad") for heading, lines in groups.items() if lines
    ] or [Text("No stat breaks the game in these fights.", "good")]


def _bargain(result: PointWorth, one: StatWorth) -> str:
    name = _label(result.design, one.stat).capitalize()
    if not (one.price and one.fair_price):
        return f"• {name} is free."
    return (
        f"• {name} buys {fixed(one.fair_price / one.price, 1)} times what the average point does."
    )


def _wall(result: PointWorth, one: StatWorth, wall: Immunity) -> str:
    count, name = len(result.opponents), _label(result.design, one.stat).capitalize()
    who = (
        "no opponent can" if wall.foiled == count else f"{wall.foiled} of {count} opponents cannot"
    )
    cost = f", for {amount(wall.value * one.price)} points" if one.price != 1 else ""
    later = f", and at {wall.complete} none can" if wall.complete not in (None, wall.value) else ""
    return f"• {name} {wall.value}{cost}: {who} beat it in {' or '.join(wall.seats)}{later}."


def _gains(result: PointWorth, ax: "Axes") -> None:
    places = range(len(result.stats))
    colours = [
        palette.VERMILION if one.verdict == "overpowered" else palette.SKY for one in result.stats
    ]
    ax.barh(places, [one.gain * 100 for one in result.stats], 0.62, color=colours)
    if len(result.units) > 1:
        dots = [(g * 100, row) for row, one in enumerate(result.stats) for g in one.gains.values()]
        across, down = zip(*dots, strict=True)
        ax.plot(across, down, "o", color=palette.INK, markersize=3, label="each unit")
    fair = [float(one.price) * result.rate * 100 for one in result.stats]
    ax.plot(fair, places, "|", color=palette.GREEN, markersize=17, mew=2, label="fair at its price")
    name_rows(ax, [_label(result.design, one.stat).capitalize() for one in result.stats])
    ax.set_xlabel("Percentage points of win chance" + ("†" if result.basis.assumed else ""))
    legend_above(ax)


@card.register
def _(result: Strongest) -> Card:
    design, basis, (rival, score, spent) = result.design, result.basis, result.rival
    tried = plural(result.tried, "design")
    if result.status == "best_found":
        status = Cell("best found", detail=f"of {tried} tried; a better may exist")
    else:
        why = "it wins every time, to 15 digits" if result.score == 1 else f"all {tried} were tried"
        status = Cell("proven", detail=why)
    tiles = [
        (
            "Win chance",
            marked(percent(result.score, 1), basis, f"for {amount(result.spent)} points"),
        ),
        (
            design.name(rival) + (" today" if result.base else ", the roster's best"),
            marked(percent(score, 1), basis, f"for {amount(spent)} points"),
        ),
        ("The search", status),
    ]
    stats = [
        [
            _label(design, stat).capitalize(),
            str(value),
            amount(result.costs[stat]) if stat in result.costs else "held",
        ]
        for stat, value in result.stats.items()
        if value
    ]
    wins: list[Row] = [
        [design.name(unit), *(marked(percent(win, 1), basis) for win in both)]
        for unit, both in result.wins.items()
    ]
    skipped = f" {plural(result.passed_over, 'design')} had fights too large to solve."
    note = f"{_measure(design, tuple(result.wins))} Other stats, such as moves, are not bought." + (
        skipped if result.passed_over else ""
    )
    return Card(
        f"The strongest unit for {amount(result.budget)} points{where(result.when)}",
        [
            Tiles(tiles),
            Table(["Stat", ">Value", ">Points"], stats),
            Fold("Against each opponent", [Table(["Opponent", ">Attacking", ">Defending"], wins)]),
            Text(note, "note"),
            rests_on(basis),
        ],
    )


@card.register(Repricing)
def _(result: Repricing[Any]) -> Card:
    design, basis, (before, after) = result.worth.design, result.basis, result.spread
    purse = plural(result.purse, "point")
    prices: list[Row] = [
        [
            _label(design, one.stat).capitalize(),
            amount(one.old),
            marked(amount(one.new), basis),
            *(marked(_points(gain), basis) for gain in (one.old_gain, one.new_gain)),
        ]
        for one in result.prices
    ]
    units: list[Row] = [
        [design.name(unit), *(marked(amount(price), basis) for price in both)]
        for unit, both in result.unit_prices.items()
    ]
    capped = [
        f"{_label(design, one.stat)} below {one.immunity.value}"
        for one in result.worth.stats
        if one.immunity
    ]
    raised = listing(_label(design, one.stat) for one in result.prices if one.raised)
    warning = (
        f"These are priced above their worth, as enough of them makes a unit immune: {raised}. "
        if raised
        else ""
    ) + f"A large enough budget still buys that, so also keep {listing(capped)}."
    verdict = (
        f"Spend {purse} on one stat. The best and worst choice differ by {fixed(before * 100, 1)} "
        f"points of win chance today, and by {fixed(after * 100, 1)} at the proposed prices."
    )
    note = (
        f"{_measure(design, result.worth.opponents)} Each price is in proportion to what one more "
        "point buys, scaled so that the roster costs about the same. Other stats keep theirs. "
        "Stats multiply each other, so the prices suit units like these."
    )
    columns = ["Stat", ">Price", ">Proposed", f">{purse} buy today", ">Would buy"]
    return Card(
        f"Proposed prices{where(result.worth.when)}",
        [
            Text(verdict, "good" if after < before else "plain"),
            Figure(f"What {purse} buy", partial(_evened, result), 1.1 + 0.27 * len(prices)),
            Table(columns, prices),
            Text(warning) if capped else None,
            Fold("What each unit would cost", [Table(["Unit", ">Today", ">Proposed"], units)]),
            Text(note, "note"),
            rests_on(basis),
        ],
    )


def _evened(result: Repricing[Any], ax: "Axes") -> None:
    places = range(len(result.prices))
    old, new = [p.old_gain * 100 for p in result.prices], [p.new_gain * 100 for p in result.prices]
    ax.hlines(places, old, new, color=palette.RULE, linewidth=2, zorder=1)
    ax.plot(old, places, "x", color=palette.VERMILION, mew=1.8, ms=9, label="at today's prices")
    ax.plot(new, places, "o", color=palette.BLUE, label="at the proposed prices")
    name_rows(ax, [_label(result.worth.design, one.stat).capitalize() for one in result.prices])
    ax.set_xlim(left=min(0, *old, *new))
    bought = f"Percentage points of win chance that {plural(result.purse, 'point')} buy"
    ax.set_xlabel(bought + ("†" if result.basis.assumed else ""))
    legend_above(ax)
