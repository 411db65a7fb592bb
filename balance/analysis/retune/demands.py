"""Everything that a repair must satisfy, each as a black box that remembers its answers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, NamedTuple

from balance.analysis.retune.limits import Limits, Point
from balance.claims.book import Book
from balance.claims.laws import Law, cited, laws
from balance.claims.verdict import SHIPPED_SET, judge
from balance.design.design import Design
from balance.design.errors import BadInput, NoAnswer
from balance.design.numbers import Number
from balance.design.schema import UnitRule, nest


class Shortfall(NamedTuple):
    """How a demand is missed. With no `way`, it has no value at all."""

    way: Literal["low", "high", ""]
    by: Number = 1
    flipped: tuple[bool, ...] = ()

    def is_like(self, other: "Shortfall | None") -> bool:
        """Whether both miss on the same side, also of each `abs`."""
        return other is not None and (self.way, self.flipped) == (other.way, other.flipped)


NO_VALUE = Shortfall("")


@dataclass(eq=False)
class Demand:
    """A relationship, a law, or a `limit` on the repair itself.

    An answer depends only on the values that computing it read, so it is remembered by those.
    `reads` gathers every path that may vary and was ever read.
    """

    id: str
    says: str
    kind: Literal["relationship", "law", "limit"]
    test: Callable[[Design], Shortfall | None]
    design: Design
    limits: Limits
    book: Book
    reads: dict[str, None] = field(default_factory=dict)
    all_reads: dict[str, None] = field(default_factory=dict)
    answers: dict[tuple[str, ...], dict[tuple[int, ...], Shortfall | None]] = field(
        default_factory=dict
    )

    def is_steady(self) -> bool:
        """Whether no formula of the designer's can make it rise and fall again along one value."""
        from balance.analysis.retune import steady  # sympy is slow to import

        if not steady.steady_rules(self.design, self.all_reads):
            return False
        if self.kind != "relationship":
            return True
        claim = self.book.claims[self.id]
        return steady.steady_claim(self.design, self.book, claim, self.limits.spans)

    def at(self, point: Point) -> Shortfall | None:
        """None where the demand is met."""
        value = self.limits.value
        for paths, known in self.answers.items():
            key = tuple(value(point, path) for path in paths)
            if key in known:
                return known[key]
        reading = self.design.trying(self.limits.values(point)).recording()
        try:
            answer = self.test(reading)
        except (BadInput, NoAnswer):
            answer = NO_VALUE
        self.all_reads |= dict.fromkeys(reading.read())
        # Keyed on all that was ever read, there are few tables to look through.
        self.reads |= {path: None for path in reading.read() if path in self.limits.spans}
        paths = tuple(self.reads)
        self.answers.setdefault(paths, {})[tuple(value(point, path) for path in paths)] = answer
        return answer


def demands(design: Design, book: Book, limits: Limits) -> list[Demand]:
    found = [Demand(*one, design, limits, book) for one in _tests(design, book, limits)]
    for demand in found:
        demand.at({})
    # Another set need not obey the laws, so one that no edit can reach does not block its repair.
    optional = design.set_id != SHIPPED_SET
    return [one for one in found if one.reads or not (optional and one.kind == "law")]


Test = tuple[
    str, str, Literal["relationship", "law", "limit"], Callable[[Design], Shortfall | None]
]


def _tests(design: Design, book: Book, limits: Limits) -> Iterator[Test]:
    for name, claim in book.claims.items():
        if claim.is_figure or claim.erratum:
            continue
        if (verdict := judge(design, book, name)).met or verdict.verdict != "unchecked":
            yield name, claim.says or name, "relationship", partial(_claim, book, name)
    for law in laws(design):
        yield law.id, law.says, "law", partial(_law, law)
    for lower, higher in limits.orders:
        says = f"{lower} stays at or below {higher}"
        yield f"order:{lower}<={higher}", says, "limit", partial(_order, lower, higher)
    for unit in design.units:
        for rule in design.schema.unit_rules:
            if any(f"{unit}.{name}" in limits.spans for name in rule.fields):
                says = f"{design.name(unit)} stays a legal unit"
                kind = cited(design, rule.rule) or f"legal-{rule.fields[0]}"
                yield f"{kind}:{unit}", says, "limit", partial(_unit_rule, unit, rule)
    if varied := [path for path in design.rule_paths if path in limits.spans]:
        yield "rules", "The rules stay valid", "limit", partial(_rules, varied)


def _claim(book: Book, name: str, design: Design) -> Shortfall | None:
    verdict = judge(design, book, name)
    if verdict.met:
        return None
    if verdict.computed is None:
        return NO_VALUE
    by = -(verdict.margin or 0)
    return Shortfall("high" if verdict.near_upper_limit else "low", by, verdict.flipped)


def _law(law: Law, design: Design) -> Shortfall | None:
    miss = law.test(design)
    return miss and Shortfall("high" if miss.too_high else "low", miss.by)


def _order(lower: str, higher: str, design: Design) -> Shortfall | None:
    excess = design[lower] - design[higher]
    return Shortfall("high", excess) if excess > 0 else None


def _unit_rule(unit: str, rule: UnitRule, design: Design) -> Shortfall | None:
    values = [design[f"{unit}.{name}"] for name in rule.fields]
    return NO_VALUE if rule.test(*values, design.values) else None


def _rules(varied: list[str], design: Design) -> None:
    """Raises BadInput where the rules contradict themselves, as when a clamp's ends cross."""
    rules = {path: design.values[path] for path in design.rule_paths}
    design.schema.flat_rules(nest(rules | {path: design[path] for path in varied}))
