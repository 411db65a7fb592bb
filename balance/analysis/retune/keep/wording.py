"""Sentences for the moves of whole columns."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np

from balance.analysis.retune.keep.columns import StatColumn
from balance.analysis.retune.keep.curves import LOGARITHM, Curve
from balance.analysis.retune.keep.plans import Ceiling, ColumnMove
from balance.analysis.retune.sentences import path_label, shown, stat_label
from balance.design.design import Design

_POWERS = {
    LOGARITHM: "its logarithm to base 2",
    1 / 4: "its fourth root",
    1 / 3: "its cube root",
    1 / 2: "its square root",
    2: "its square",
    3: "its cube",
}
_VERBS = {2: "Double", 3: "Triple", 1 / 2: "Halve"}
_MOST_LISTED = 5


def _joined(words: Sequence[str]) -> str:
    if len(words) > _MOST_LISTED + 1:
        words = [*words[:_MOST_LISTED], f"{len(words) - _MOST_LISTED} more"]
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def _figure(number: float) -> str:
    """
    >>> _figure(2 / 3), _figure(1.25), _figure(3.0)
    ('2/3', '1.25', '3')
    """
    return (
        f"{number:g}" if round(number, 9) == number else str(Fraction(number).limit_denominator(9))
    )


def _subject(design: Design, columns: Iterable[StatColumn]) -> str:
    stats = [stat_label(design, c.name[2:]) for c in columns if c.kind != "modifier"]
    rules = [column.name for column in columns if column.kind == "modifier"]
    units = [f"every unit's {_joined(stats)}"] if stats else []
    return _joined([*units, *rules])


def _action(design: Design, move: ColumnMove) -> str:
    curve, what = (
        move.curve,
        _subject(design, [c for c in move.columns if c.values.keys() & move.own_values.keys()]),
    )
    amount = shown(design, next(iter(move.columns[0].values)), abs(curve.offset))
    # "By 20%" would read as a factor.
    amount = amount.replace("%", " point" if amount == "1%" else " points")
    if (curve.factor, curve.power) == (1, 1):
        return f"{'Raise' if curve.offset > 0 else 'Lower'} {what} by {amount}"
    tail = f", {'plus' if curve.offset > 0 else 'less'} {amount}" if curve.offset else ""
    if curve.power == 1 and curve.factor in _VERBS and not tail:
        return f"{_VERBS[curve.factor]} {what}"
    if curve.power == 1:
        return f"Multiply {what} by {_figure(curve.factor)}{tail}"
    if curve.neutral > 1:
        what = f"each multiplier in {what}"
    return f"Make {what} {_bend(curve)}{tail}"


def _bend(curve: Curve) -> str:
    bent = _POWERS.get(curve.power, f"its value to the power {_figure(curve.power)}")
    return bent if curve.factor == 1 else f"{_figure(curve.factor)} times {bent}"


def column_sentence(design: Design, move: ColumnMove) -> str:
    sentence = _action(design, move)
    if held := [path_label(design, path) for column in move.columns for path in column.held]:
        sentence += f", except {_joined(held)}"
    if move.curve.offset > 0 and any(column.has_zeros for column in move.columns):
        sentence += ", leaving zeros alone"
    if any(np.any(move.curve(c.array) * np.sign(c.array) < c.step / 2) for c in move.columns):
        sentence += ", but none to zero"
    pairs = sorted({(design.values[p], value): p for p, value in move.own_values.items()}.items())
    if move.curve.intricacy or move.curve.factor % 1:
        picked = dict.fromkeys(pairs[n * (len(pairs) - 1) // 2] for n in range(3))
        examples = (
            f"{shown(design, p, old)} → {shown(design, p, new)}" for (old, new), p in picked
        )
        sentence += f" ({', '.join(examples)})"
    return sentence + "."


def units_sentence(design: Design, move: ColumnMove) -> str:
    changes = [
        f"{path_label(design, path)} ({design.values[path]} → {value})"
        for path, value in move.followers.items()
    ]
    return f"To match, change {_joined(changes)}."


def ceiling_sentence(ceiling: Ceiling) -> str:
    changes = [f"{ceiling.column.values[path]} → {new}" for path, new in ceiling.values.items()]
    verb, by = "Raise" if ceiling.factor > 1 else "Lower", abs(ceiling.factor - 1)
    return f"{verb} {ceiling.column.name} by {by:.0%} ({', '.join(changes[:_MOST_LISTED])})."
