"""Law 1 solved for the multiplier by sympy, over the reals."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from balance.design.numbers import PER_MILLE
from balance.result import Result

if TYPE_CHECKING:
    from balance.mechanics.laws.build_time import Multipliers

LETTERS = {
    "m": "the Industry multiplier, per mille",
    "c": "the price of the unit or upgrade",
    "W": "the reference city's Works a turn at Industry 1",
    "t": "the fewest turns allowed",
    "T": "the most turns allowed",
    "F": "the level's flat Works",
}


@dataclass(frozen=True, eq=False, repr=False)
class SolvedLaw(Result):
    """`turns` is the build time before rounding up. The law holds for `low` <= m < `high`.

    `intervals` has each tier's solution as a sympy set. It ignores the floor on a city's output,
    which is why the whole-number ends differ from it.
    """

    multipliers: "Multipliers"
    turns: Any
    low: Any
    high: Any
    intervals: tuple[Any, ...]

    def as_json(self) -> dict[str, Any]:
        ends = {"low": str(self.low), "high": str(self.high)}
        return ends | {"intervals": [str(interval) for interval in self.intervals]}


def solve_law(multipliers: "Multipliers") -> SolvedLaw:
    import sympy

    m, c, w, least, most, flat = sympy.symbols(list(LETTERS), positive=True)
    has_flat = any(build.flat for tier in multipliers.tiers for build in tier.builds)
    turns = c / (w * m / PER_MILLE + (flat if has_flat else 0))
    # Turns round up, so t <= ceil(turns) <= T means t - 1 < turns <= T.
    (low,), (high,) = (sympy.solve(sympy.Eq(turns, end), m) for end in (most, least - 1))
    intervals = []
    for tier in multipliers.tiers:
        fits = sympy.Interval.open(0, sympy.oo)
        for build in tier.builds:
            known = {c: build.price, w: build.base, least: build.least, most: build.most}
            known[flat] = build.flat
            top = high.subs(known) if build.least > 1 else sympy.oo
            fits &= sympy.Interval.Ropen(low.subs(known), top)
        intervals.append(fits)
    return SolvedLaw(multipliers, turns, low, high, tuple(intervals))
