"""The win chance as a formula, and what it takes to reach a target."""

from fractions import Fraction
from functools import partial
from math import nan
from typing import TYPE_CHECKING, Any

from balance.combat.symbolic import WinFormula
from balance.combat.target import Target, Threshold
from balance.design.numbers import PER_MILLE, fixed, number, percent, plain
from balance.render import palette
from balance.render.blocks import Card, Cell, Figure, Table, Text, Tiles, card, rows
from balance.render.common import legend_above, marked, percent_axis, rests_on
from balance.render.typeset import equation, in_pieces

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_POINTS = 100


@card.register
def _(formula: WinFormula) -> Card:
    pieces = formula.compact or (("win", formula.expression),)
    if formula.has_curves and not formula.compact:
        pieces = in_pieces(*pieces[0])
    polynomial = formula.terms is not None
    letters = [
        [Cell(one.name), Cell(one.says), marked(number(one.value), formula.basis)]
        + ([marked(fixed(formula.slopes[one.name], 3), formula.basis)] if polynomial else [])
        for one in formula.letters
    ]
    slope = " A slope is the points of win chance that one more point of that share buys."
    return Card(
        formula.title,
        [
            *(equation(name, expression) for name, expression in pieces),
            Table(["Symbol", "Meaning", ">Today", *[">Slope"] * polynomial], letters),
            _curves(formula, None) if formula.has_curves else None,
            Text(formula.note + slope * polynomial, "note"),
            rests_on(formula.basis),
        ],
    )


@rows.register
def _(formula: WinFormula) -> list[dict[str, Any]]:
    slopes = {} if formula.terms is None else formula.slopes
    return [
        {"symbol": one.name, "says": one.says, "today": plain(one.value)}
        | {"slope": plain(slopes.get(one.name))}
        for one in formula.letters
    ]


@card.register
def _(target: Target) -> Card:
    tiles = [("Win chance today", marked(percent(target.today), target.basis))]
    tiles += [(f"Share {one.name} needed", _needed(one, target)) for one in target.shares[:4]]
    tiles.append((f"{target.attack.says} needed", _needed(target.attack, target)))
    note = (
        "Each is the least value that reaches the target with everything else unchanged, "
        "found by bisection on the basis that more never hurts. A unit on both sides changes "
        "on both."
    )
    if formula := target.formula:
        clamp = " and ignore the clamp" if "combat.high" in target.basis.reads else ""
        note += f" Shares are per mille{clamp}; the attack goes through the whole rule."
    return Card(
        f"Reaching {number(target.target * 100)}%: {target.title}",
        [
            Tiles(tiles),
            _curves(formula, target.target) if formula and formula.terms else None,
            Text(note, "note"),
            rests_on(target.basis),
        ],
    )


@rows.register
def _(target: Target) -> list[dict[str, Any]]:
    levers = target.as_json()
    return [*levers["shares"], levers["attack"]]


def _needed(lever: Threshold, target: Target) -> Cell:
    if lever.needed is None:
        return marked("none", target.basis, f"it reaches {percent(lever.win)} at most")
    detail = f"gives {percent(lever.win)}; today {number(lever.today)}"
    return marked(str(lever.needed), target.basis, detail)


def _curves(formula: WinFormula, target: Fraction | None) -> Figure:
    return Figure("The win chance against each share", partial(_draw, formula, target), height=2.7)


def _draw(formula: WinFormula, target: Fraction | None, ax: "Axes") -> None:
    shares = [Fraction(step, _POINTS) for step in range(_POINTS + 1)]
    scale = PER_MILLE if formula.terms else 1
    dashes = ("-", "--", "-.", ":")
    for letter, colour, dash in zip(formula.letters, palette.SERIES, dashes, strict=False):
        curve = formula.curve(letter.name, [letter.value, *shares])
        now, *wins = (nan if win is None else float(win) for win in curve)
        label = f"as {letter.name} varies" + ("†" if formula.basis.assumed else "")
        ax.plot([float(s) * scale for s in shares], wins, dash, color=colour, label=label)
        today = float(letter.value) * scale, now
        ax.plot(*today, "o", color=colour, markeredgecolor="white", markersize=8, zorder=3)
    ax.plot([], [], "o", color=palette.GREY, label="today")
    if target is not None:
        ax.axhline(float(target), color=palette.INK, linewidth=0.9, linestyle=":", label="target")
    across = "Share, per mille" if formula.terms else "The chance that the letter stands for"
    ax.set(xlabel=across, ylabel="Win chance", xlim=(0, scale), ylim=(-0.03, 1.03))
    percent_axis(ax.yaxis)
    ax.grid()
    legend_above(ax)
