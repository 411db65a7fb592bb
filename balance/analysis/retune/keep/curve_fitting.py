"""Curves with both a factor and an offset, which are too many to list, fitted by the slopes."""

import numpy as np
from scipy.optimize import least_squares

from balance.analysis.retune.keep import curves
from balance.analysis.retune.keep.columns import Group
from balance.analysis.retune.keep.curves import LOGARITHM, Curve
from balance.analysis.retune.keep.fitting import Array, Values
from balance.analysis.retune.keep.slopes import Slopes


def fitted_curves(
    slopes: Slopes, scores: Array, group: Group, values: Values, price: float
) -> list[Curve]:
    if any(column.kind == "modifier" or column.array.min() < 0 for column in group):
        return []
    old, start = slopes.numbers(group, {}), slopes.numbers(group, values)
    middle, least = curves.typical(group), min(column.step for column in group)

    def curve(power: float, logs: Array) -> Curve:
        """The one whose height and steepness at the typical value are e ** `logs` times its."""
        level, steepness = middle * np.exp(logs)
        rise = 1 / np.log(2) if power == LOGARITHM else power * middle**power
        factor = steepness / rise
        return Curve(factor, power, level - Curve(factor, power)(middle))

    def errors(logs: Array, power: float) -> Array:
        numbers = np.maximum(least, curve(power, logs)(old))
        small = np.sqrt(price) * logs
        return np.append(slopes.errors(scores, group, start, numbers[None]), small)

    found: list[Curve] = []
    reach = np.log(curves.MOST_GROWTH)
    for power in (LOGARITHM, 1 / 2, 1):
        fit = least_squares(errors, [0, 0], bounds=(-reach, reach), args=(power,), max_nfev=8)
        best = curve(power, fit.x)
        found += curves.round_curves(group, power, best.factor, best.offset)
    return found
