"""Which values move one claim the most."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from balance.analysis.sensitivity import PERCENT
from balance.claims.book import Book
from balance.claims.check import vet_subjects
from balance.claims.claim import read_figure
from balance.claims.verdict import Verdict, judge
from balance.claims.vocabulary import Vocabulary
from balance.combat.tunable import scale_of
from balance.design.arithmetic import Arithmetic
from balance.design.design import Design
from balance.design.errors import BadInput, NoAnswer, quote, unknown, within
from balance.design.formula import parse
from balance.design.numbers import plain
from balance.design.stats import is_number
from balance.result import Result


@dataclass(frozen=True)
class Nudge:
    """The claim with one value moved `to` another. `amount` is None if it is not then a number."""

    to: float
    verdict: Verdict
    amount: Fraction | None

    def as_json(self) -> dict[str, Any]:
        fields = self.verdict.as_json()
        return {"to": self.to} | {key: fields[key] for key in ("computed", "margin", "verdict")}


@dataclass(frozen=True)
class Lever:
    """`down` or `up` is None where the value may not go that way."""

    path: str
    value: float
    down: Nudge | None
    up: Nudge | None
    swing: Fraction
    flips: bool


@dataclass(frozen=True, eq=False, repr=False)
class Tornado(Result):
    """`levers` are the values that move the claim, most first, and `idle` those that do not.

    `amount` is the claim's value, unless its limits move too: then, `by_margin`, it is the margin,
    whose limit is 0. It holds between `limits`, where None is an open end.
    """

    design: Design
    verdict: Verdict
    percent: float
    amount: Fraction | None
    limits: tuple[Fraction | None, Fraction | None]
    by_margin: bool
    levers: tuple[Lever, ...]
    idle: tuple[str, ...]

    @property
    def unmodelled(self) -> tuple[str, ...]:
        return self.verdict.basis.unmodelled

    def as_json(self) -> dict[str, Any]:
        values = [
            {
                "path": one.path,
                "value": one.value,
                "provenance": self.design.source(one.path).provenance,
                "down": one.down and one.down.as_json(),
                "up": one.up and one.up.as_json(),
                "swing": plain(one.swing),
                "flips": one.flips,
            }
            for one in self.levers
        ]
        return {
            "claim": self.verdict.as_json(),
            "percent": self.percent,
            "measure": "margin" if self.by_margin else "value",
            "limits": [plain(limit) for limit in self.limits],
            "values": values,
            "idle": list(self.idle),
        }


def claim_named(book: Book, text: str) -> str:
    names = {name.casefold(): name for name in book.claims}
    if text not in book.claims and text.strip().casefold() not in names:
        raise unknown("claim", text, book.claims)
    return text if text in book.claims else names[text.strip().casefold()]


def tornado(design: Design, book: Book, claim: str, *, percent: float = PERCENT) -> Tornado:
    """Move each number that the claim reads down and up by `percent`, and by a step at least."""
    within("percent", percent, 0, 100, above=True)
    vet_subjects(design, book)
    verdict = judge(design, book, name := claim_named(book, claim))
    if verdict.verdict == "unchecked" and verdict.computed is None:
        raise NoAnswer(f"The claim {quote(name)} is not checked. {verdict.note}")
    # A zero switches something off, so moving it is a new rule and not a nudge.
    reads = {path: design.values[path] for path in verdict.basis.reads}
    paths = [path for path, value in reads.items() if is_number(value) and value]
    drafts = {path: [_nudged(design, path, way * percent) for way in (-1, 1)] for path in paths}
    judged: dict[Design, Verdict] = {}
    for pair in drafts.values():
        for index, draft in enumerate(pair):
            try:
                judged |= {draft: judge(draft, book, name)} if draft else {}
            except BadInput:
                pair[index] = None  # The game's own rule has no answer for that value.
    limits = _limits(design, book, verdict)
    by_margin = _is_number(verdict) and any(
        _is_number(one) and _limits(draft, book, one) != limits for draft, one in judged.items()
    )

    def amount(one: Verdict) -> Fraction | None:
        return None if not _is_number(one) else one.margin if by_margin else Fraction(one.computed)

    levers, idle = [], []
    for path, pair in drafts.items():
        down, up = (
            Nudge(d.values[path], judged[d], amount(judged[d])) if d else None for d in pair
        )
        ends = [verdict, *(nudge.verdict for nudge in (down, up) if nudge)]
        amounts = [one for one in map(amount, ends) if one is not None]
        swing = max(amounts) - min(amounts) if amounts else Fraction(0)
        flips = len({end.met for end in ends}) > 1
        if swing or flips or any(end.computed != verdict.computed for end in ends):
            levers.append(Lever(path, design.values[path], down, up, swing, flips))
        else:
            idle.append(path)
    levers.sort(key=lambda lever: (-lever.swing, not lever.flips))
    if by_margin:
        limits = (Fraction(0), None)
    return Tornado(
        design, verdict, percent, amount(verdict), limits, by_margin, tuple(levers), tuple(idle)
    )


def _is_number(verdict: Verdict) -> bool:
    return type(verdict.computed) in (int, Fraction) and verdict.margin is not None


def _nudged(design: Design, path: str, percent: float) -> Design | None:
    legal = scale_of(design, path)
    value = legal.start
    step = max(1, int(abs(value * Fraction(str(percent))) / 100 + Fraction(1, 2)))
    to = value + step if percent > 0 else value - step
    to = to if legal.least is None else max(to, legal.least)
    to = to if legal.most is None else min(to, legal.most)
    try:
        return None if to == value else design.edit({path: legal.value(to)})
    except BadInput:
        return None


def _limits(
    design: Design, book: Book, verdict: Verdict
) -> tuple[Fraction | None, Fraction | None]:
    claim = verdict.claim
    if not _is_number(verdict):
        return None, None
    if claim.quoted is not None:
        figure, tolerance = read_figure(claim.quoted)
        return figure - tolerance, figure + tolerance
    names = Vocabulary(design, book)
    ends = [Fraction(parse(limit).value(names, Arithmetic())) for limit in claim.limits]
    return (
        None if claim.test in ("at_most", "below") else min(ends),
        None if claim.test in ("at_least", "above") else max(ends),
    )
