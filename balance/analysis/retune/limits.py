"""What a repair may change, how far, and what each change costs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations
from math import ceil, floor, log

from balance.analysis.retune import CHARGE
from balance.combat.tunable import scale_of, tunable
from balance.design.design import Design
from balance.design.errors import TooLarge, at, bad_input, quote, within
from balance.design.stats import held, is_number

# Only the values that differ from the game's own, each counted in its span's steps.
Point = dict[str, int]

# The solver adds whole numbers, so costs are counted in millionths.
SCALE = 10**6
_MOST_PAIRS = 50_000


@dataclass(frozen=True)
class Span:
    """A path's value today and the ends of its range, in whole steps."""

    start: int
    least: int
    most: int
    step: Fraction = Fraction(1)

    def real(self, steps: int) -> int | float:
        return steps if self.step == 1 else held(steps * self.step)


@dataclass(frozen=True)
class Limits:
    """`orders` are pairs of paths of which the first must not end up above the second.

    Going outside a span of `preferred` is allowed, but costs more than any ordinary repair.
    """

    spans: Mapping[str, Span]
    charge: float = CHARGE
    orders: Sequence[tuple[str, str]] = ()
    locked: frozenset[str] = frozenset()
    preferred: Mapping[str, Span] | None = None

    def value(self, point: Point, path: str) -> int:
        return point[path] if path in point else self.spans[path].start

    def values(self, point: Point) -> dict[str, int | float]:
        """The point as a design holds it."""
        return {path: self.spans[path].real(steps) for path, steps in point.items()}

    def cost(self, path: str, value: int) -> int:
        start = self.spans[path].start
        if value == start:
            return 0
        # A ratio has no logarithm at zero, so zero counts as a half.
        cost = round((abs(log(abs((value or 0.5) / (start or 0.5)))) + self.charge) * SCALE)
        if self.preferred is not None:
            within = self.preferred.get(path)
            cost += 0 if within and within.least <= value <= within.most else 10 * SCALE
        return cost

    def total(self, point: Point) -> int:
        return sum(self.cost(path, value) for path, value in point.items())

    def tidy(self, point: Point) -> Point:
        """The point without its unchanged values, in the game's own order."""
        return {
            p: point[p] for p, span in self.spans.items() if point.get(p, span.start) != span.start
        }


def span_of(design: Design, path: str, factor: Fraction | int) -> Span:
    scale = scale_of(design, path)
    # A penalty stays a penalty, so its ends are the other way round.
    low, high = sorted((Fraction(scale.start) / factor, Fraction(scale.start) * factor))
    least = ceil(low) if scale.least is None else max(ceil(low), scale.least)
    most = floor(high) if scale.most is None else min(floor(high), scale.most)
    return Span(scale.start, least, most, scale.step)


def vet_factor(factor: float) -> None:
    within("factor", factor, 1, 100, above=True)


def read_limits(
    design: Design,
    vary: Sequence[str],
    lock: Sequence[str],
    factor: float,
    charge: float,
    keep_order: bool,
) -> Limits:
    vet_factor(factor)
    within("charge", charge, 0, 10)
    with at("lock"):
        locked = frozenset(design.paths(*lock))
    with at("vary"):
        chosen = {p for pattern in vary for p in _numbers(design, pattern)} or set(tunable(design))
    spans = {
        path: span
        for path in design.values
        if path in chosen and path not in locked
        if (span := span_of(design, path, Fraction(str(factor)))).least < span.most
    }
    orders = [p for p in class_orders(design) if spans.keys() & p] if keep_order else []
    return Limits(spans, charge, orders, locked)


def _numbers(design: Design, pattern: str) -> list[str]:
    paths = [path for path in design.paths(pattern) if is_number(design.values[path])]
    if not paths:
        raise bad_input("", f"{quote(pattern)} is not a number", "Name a stat or a modifier.")
    # "armour.*" means Armour's stats, not its tier and vision as well.
    stats = set(tunable(design)).union(design.rule_paths)
    return [path for path in paths if path in stats] or paths


def class_orders(design: Design) -> Iterator[tuple[str, str]]:
    """For each stat, the pairs of units in one class of which the first has less."""
    classes: dict[str, list[str]] = {}
    for unit in design.units:
        if kind := design.values.get(f"{unit}.class"):
            classes.setdefault(kind, []).append(unit)
    if sum(len(units) ** 2 for units in classes.values()) > _MOST_PAIRS:
        raise TooLarge("The classes are too large to keep in order. Use --no-keep-order.")
    for units in classes.values():
        for first, second in permutations(units, 2):
            for stat in design.stats:
                lower, higher = f"{first}.{stat}", f"{second}.{stat}"
                if design.values[lower] < design.values[higher]:
                    yield lower, higher
