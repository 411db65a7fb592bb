"""A fight's odds: the headline chances, hits left on both sides, and the working."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any

from balance.combat.cards.retreat import retreat_blocks
from balance.combat.odds import Odds
from balance.combat.outcome import SIDES, Side
from balance.design.numbers import Number, number, percent, ratio
from balance.engine.sampling import Interval, chance_interval
from balance.render import palette
from balance.render.blocks import (
    SIGNS,
    Block,
    Card,
    Cell,
    Figure,
    Fold,
    Table,
    Text,
    Tiles,
    card,
    rows,
)
from balance.render.common import damage_rule, legend_above, marked, percent_axis, rests_on

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_RESULTS = {
    "win": "Attacker wins",
    "loss": "Attacker destroyed",
    "both_destroyed": "Both destroyed",
    "undecided": "Both survive",
}
_SIDES: dict[Side, str] = {"attacker": palette.BLUE, "defender": palette.VERMILION}
_MOST_BARS = 40


@card.register
def _(odds: Odds) -> Card:
    results, terms = odds.outcome.results, odds.design.system.terms
    shown = [result for result in _RESULTS if result in ("win", "loss") or results[result]]
    tiles = [(_RESULTS[result], _chance(odds, result)) for result in shown]
    if odds.fight.retreat:
        withdraws = "Attacker withdraws", _share(odds, odds.retreats)
        if results["undecided"] - odds.retreats < 1e-12:
            tiles = [tile for tile in tiles if tile[0] != _RESULTS["undecided"]]
            tiles.append(withdraws)
        else:
            tiles.append(("Of those, by withdrawing", withdraws[1]))
    if odds.takes is not None and (odds.fight.keep_land or 0 < odds.takes < odds.win - 1e-9):
        tiles.append(("Takes the territory", _share(odds, odds.takes)))
    for side, lost in zip(SIDES, (odds.attacker, odds.defender), strict=True):
        within = odds.intervals.of(side) if odds.intervals else None
        mean, detail = number(lost.hits_lost, 2), "on average"
        if lost.units_lost == lost.hits_lost != 0:
            title = f"Units the {side} loses"
        else:
            title = f"{terms.hits.capitalize()} the {side} loses"
            units = _mean(lost.units_lost, within.units_lost if within else None)
            detail = f"and {units} {'unit' if units == '1' else 'units'}, {detail}"
        if within:
            detail = f"sampled: {_span(within.hits_lost)}, {detail}"
        tiles.append((title, marked(mean, odds.basis, detail)))
    armies = len(odds.fight.attackers) + len(odds.fight.defenders) > 2
    left = Figure(f"{terms.hits.capitalize()} left on each side", partial(_hits_left, odds), 2.3)
    return Card(
        odds.title,
        [
            *(Text(warning, "assumed") for warning in odds.warnings),
            Tiles(tiles),
            *retreat_blocks(odds),
            left,
            *(_casualties(odds) if armies else ()),
            Fold(terms.working, [_working(odds)], open=True),
            Text(_method(odds), "note"),
            rests_on(odds.casualties.basis if armies else odds.basis),
        ],
    )


def _casualties(odds: Odds) -> list[Block]:
    casualties, lines = odds.casualties, list[list[Cell | str] | str]()
    prices = []
    for side in SIDES:
        toll = casualties.of(side)
        within = odds.intervals.of(side) if odds.intervals else None
        if toll.start:
            lines.append(f"{side.title()}s")
        for unit, count in toll.start.items():
            cells = (
                _left(odds, unit, toll.survivors, within.survivors if within else {}),
                _left(odds, unit, toll.survivors_if_won, within.survivors_if_won if within else {}),
            )
            lines.append([odds.design.name(unit), str(count), *cells])
        prices.append(_mean(toll.price_lost, within.price_lost if within else None))
    lost, destroyed = prices
    swing = _signed(odds.swing) + SIGNS.get(casualties.basis.mark, "")
    if odds.intervals:
        swing += f" (sampled: {_span(odds.intervals.swing, _signed)})"
    says = (
        f"Swing in price: {swing}. On average the "
        f"defenders lose {destroyed} and the attackers {lost}. {damage_rule(odds.design)}"
    )
    columns = ["Unit", ">At the start", ">Left, on average", ">Left, if its side wins"]
    return [Table(columns, lines), *([Text(says)] if odds.design.has_prices else [])]


def _left(
    odds: Odds, unit: str, means: Mapping[str, Number], intervals: Mapping[str, Interval]
) -> Cell:
    mean = _rounded(means[unit]) if unit in means else ""
    return marked(mean, odds.basis, _span(intervals[unit]) if unit in intervals else "")


def _rounded(value: Number) -> str:
    return number(value, 2)


def _signed(value: Number) -> str:
    return ("−" if value < 0 else "+") + _rounded(max(value, -value)).removeprefix("<")


def _span(interval: Interval, show: Callable[[Number], str] = _rounded) -> str:
    return " to ".join(map(show, interval))


def _mean(value: Number, interval: Interval | None) -> str:
    return f"{_rounded(value)} ({_span(interval)})" if interval else _rounded(value)


@rows.register
def _(odds: Odds) -> list[dict[str, Any]]:
    return [
        {"attackers": end.attackers, "defenders": end.defenders, "result": end.result}
        | {"chance": float(chance)}
        for end, chance in sorted(odds.outcome.weights.items())
    ]


def _chance(odds: Odds, result: str) -> Cell:
    return _share(odds, odds.outcome.results[result])


def _share(odds: Odds, chance: Number) -> Cell:
    if not odds.outcome.trials:
        return marked(percent(chance), odds.basis)
    interval = chance_interval(float(chance), odds.outcome.trials)
    # No number of trials shows that something is certain or impossible.
    seen, low, high = (percent(min(max(c, 1e-9), 1 - 1e-9), 1) for c in (chance, *interval))
    return marked(seen, odds.basis, f"sampled: {low} to {high}")


def _method(odds: Odds) -> str:
    outcome = odds.outcome
    if outcome.method == "sampled":
        trials = f"{outcome.trials:,} trials with seed {outcome.seed}"
        return f"Sampled, as the fight is too large to solve: {trials}; intervals are 95%."
    if outcome.method == "float":
        says = "Solved in floating point, as exact fractions would be too long; nothing is sampled."
        if outcome.dropped > 1e-15:
            says += (
                f" The states left out as negligible have a chance of {outcome.dropped:.0e} in all."
            )
        return says
    exact = ratio(Fraction(odds.win))
    return f"Exact: the win chance is {exact}." if len(exact) < 80 else "Solved in exact fractions."


def _working(odds: Odds) -> Table:
    lines: list[list[Cell | str] | str] = []
    for stage in odds.working:
        lines.append(stage.title)
        for says, value, paths in stage.steps:
            basis = odds.design.basis(paths)
            figure = "" if value is None else number(value)
            lines.append([marked(says, basis), figure])
    return Table(["Step", ">Value"], lines)


def _hits_left(odds: Odds, ax: "Axes") -> None:
    most = max(odds.outcome.start.hits_left(side) for side in _SIDES)
    for offset, (side, colour) in zip((-0.2, 0.2), _SIDES.items(), strict=True):
        left = odds.outcome.by(lambda ending: ending.hits_left(side))  # noqa: B023
        chances = [float(left.get(hits, 0)) for hits in range(most + 1)]
        label = side.title() + ("†" if odds.assumes else "")
        if most <= _MOST_BARS:
            places = [hits + offset for hits in range(most + 1)]
            hatch = "////" if side == "defender" else None
            ax.bar(places, chances, 0.38, color=colour, label=label, hatch=hatch, edgecolor="white")
        else:
            # Being destroyed would dwarf every other bar, so it goes in the key.
            label += f" (destroyed: {percent(left.get(0, 0))})"
            dashes = "--" if side == "defender" else "-"
            ax.plot(range(1, most + 1), chances[1:], dashes, color=colour, label=label)
    if most <= _MOST_BARS:
        ticks = range(0, most + 1, 1 if most <= 14 else 5)
        ax.set_xticks(ticks, ["destroyed", *map(str, ticks[1:])])
    ax.set_xlabel(f"{odds.design.system.terms.hits.capitalize()} left when the fight ends")
    ax.set_ylabel("Chance")
    percent_axis(ax.yaxis)
    ax.grid(axis="y")
    legend_above(ax)
