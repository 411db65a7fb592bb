"""Choosing the reference fights: the ones whose results say how a game plays."""

import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product
from math import isnan
from statistics import fmean

from balance.analysis.drift.measures import (
    HITS_LOST,
    Measure,
    Measurer,
    ReferenceFight,
)
from balance.claims.book import Book
from balance.claims.fights import named_fight
from balance.combat.fight import Fight, Fighter
from balance.combat.system import Scriptable
from balance.combat.trials import SECOND, Trials
from balance.design.design import Design
from balance.design.errors import BadInput, NoAnswer
from balance.design.numbers import plural

SEED = 0
MOST_UNITS = 48
MOST_FIGHTS = 3_000
# What the reference fights may take, in each game that they are fought in.
_WORK = 3 * SECOND // 2
LARGEST_ARMY = 6
# Two armies are of equal price if neither costs this share more than the other.
_PRICE_TOLERANCE = Fraction(1, 4)
_SURVEYED, _LARGEST_SLOW_FIGHT = 24, 3

When = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Reference:
    """The game to compare with, its reference fights, and each one's figure in that game.

    `units` are those that the fights are drawn from. If `sampled`, there are more fights.
    """

    design: Design
    fights: tuple[ReferenceFight, ...]
    before: tuple[float, ...]
    units: tuple[str, ...]
    conditions: tuple[When, ...]
    measures: tuple[Measure, ...]
    sampled: bool
    typical_work: float

    @property
    def figure(self) -> str:
        return "win chance" if self.measures == ("win",) else "share of hits lost"

    @property
    def says(self) -> str:
        """What drift is measured over, in words."""
        general = {one.fight for one in self.fights if not one.claim}
        named = {one.claim for one in self.fights if one.claim}
        if self.design.system.sheet.army == 1:
            what = plural(len(general), "duel")
        else:
            what = f"{plural(len(general), 'battle')} between small armies of equal price"
        what = f"a sample (seed {SEED}) of {what}" if self.sampled else f"all {what}"
        places = ", ".join(f"({', '.join(when)})" for when in self.conditions if when)
        what += f" in the open and under {places}" if places else " in the open"
        if len(self.units) < len(self.design.units):
            what += f", among {len(self.units)} of the {len(self.design.units):,} units"
        return what + (f", and the claims' own {plural(len(named), 'fight')}" if named else "")


def changed_paths(reference: Design, design: Design) -> tuple[str, ...]:
    """The paths that differ, or that only one of the two games has."""
    old, new = reference.values, design.values
    return tuple(path for path in {**new, **old} if old.get(path) != new.get(path))


def choose_reference(reference: Design, design: Design, book: Book) -> Reference:
    """The fights that both games can hold. `book` is the changed game's."""
    changed = changed_paths(reference, design)
    units = _units(reference, design, changed)
    named = list(_named_fights(reference, design, book))
    conditions = _conditions(reference, design, changed, (fight for _, fight in named))
    typical, measures = _survey(reference, design, pairings(reference, units, conditions))
    measurer = Measurer(reference, typical)
    most = affordable(measurer, measures, _WORK)
    drawn = draw(measurer, pairings(reference, units, conditions), measures, most + 1)
    order = {unit: place for place, unit in enumerate(units)}

    def place(one: ReferenceFight) -> tuple[int, int, int]:
        sides = one.fight.attackers[0].unit, one.fight.defenders[0].unit
        return conditions.index(one.fight.when), order[sides[0]], order[sides[1]]

    general = sorted(list(drawn)[: most * len(measures)], key=place)
    own = [ReferenceFight(fight, kind, name) for name, fight in named for kind in measures]
    before = (*map(drawn.__getitem__, general), *measurer.figures(reference, own))
    sampled = len(general) < len(drawn) or len(units) == MOST_UNITS < len(reference.units)
    fights = (*general, *own)
    return Reference(reference, fights, before, units, conditions, measures, sampled, typical)


def affordable(measurer: Measurer, measures: Sequence[Measure], work: float) -> int:
    """How many fights take about this much work, in hundreds."""
    in_batches = measurer.has_batches and measures == ("win",)
    each = measurer.batched_work if in_batches else measurer.typical
    return min(MOST_FIGHTS, 100 * max(1, round(work / each / 100)))


def draw(
    measurer: Measurer, fights: Iterator[Fight], measures: Sequence[Measure], count: int
) -> dict[ReferenceFight, float]:
    """The first `count` of the fights that the original game allows, with their figures there."""
    found: dict[ReferenceFight, float] = {}
    while some := list(islice(fights, count - len(found) // len(measures))):
        rows = [ReferenceFight(fight, kind) for fight in some for kind in measures]
        figures = zip(rows, measurer.many(measurer.original, rows), strict=True)
        found |= {row: x for row, x in figures if x is not None and not isnan(x)}
    return found


def _units(reference: Design, design: Design, changed: Sequence[str]) -> tuple[str, ...]:
    """Of a large roster, the units that were changed and then others at random."""
    shared = [unit for unit in reference.units if f"{unit}.id" in design]
    edited = {path.partition(".")[0] for path in changed}
    drawn = random.Random(SEED).sample(shared, len(shared))
    first = [unit for unit in drawn if unit in edited][: MOST_UNITS // 2]
    chosen = set(islice(dict.fromkeys((*first, *drawn)), MOST_UNITS))
    return tuple(unit for unit in shared if unit in chosen)


def _named_fights(reference: Design, design: Design, book: Book) -> Iterator[tuple[str, Fight]]:
    for name, subject in book.subjects.items():
        if subject.kind == "fight":
            # It may name a unit or a condition that only one of the games has.
            with suppress(BadInput, NoAnswer):
                named_fight(design, book.subjects, name)
                fight = named_fight(reference, book.subjects, name)
                if is_too_slow(design, fight):
                    continue
                trial = Trials(reference, exact_size=0).run(fight)
                if trial.method != "sampled" and not trial.refusal:
                    yield name, fight


def has_slow_duels(design: Design) -> bool:
    return isinstance(design.system, Scriptable) and design.system.has_slow_duels(design)


def is_too_slow(design: Design, fight: Fight) -> bool:
    """Under a script, a group that fights on over several turns takes seconds to solve."""
    is_group = len(fight.attackers) + len(fight.defenders) > _LARGEST_SLOW_FIGHT
    return is_group and (fight.turns or 1) > 1 and has_slow_duels(design)


def _conditions(
    reference: Design, design: Design, changed: Sequence[str], named: Iterable[Fight]
) -> tuple[When, ...]:
    """The open, each set that a claim uses, and any changed condition that none of those has."""
    sets = dict.fromkeys([(), *(fight.when for fight in named)])
    used = {name for when in sets for name in when}
    touched = {key for path in changed for key in path.split(".")[1:-1]}
    known = design.system.conditions(design)
    for name in reference.system.conditions(reference):
        if name in known and name in touched - used:
            sets[(name,)] = None
    return tuple(sets)


def pairings(
    reference: Design, units: Sequence[str], conditions: Sequence[When], seed: int = SEED
) -> Iterator[Fight]:
    """Each unit against each under each set of conditions, in a seeded random order."""
    every = list(product(conditions, units, units))
    random.Random(seed).shuffle(every)
    for when, attacker, defender in every:
        if counts := _army_sizes(reference, attacker, defender):
            yield Fight((Fighter(attacker),) * counts[0], (Fighter(defender),) * counts[1], when)


def _army_sizes(design: Design, attacker: str, defender: str) -> tuple[int, int] | None:
    """The counts nearest in price, and of those the nearest to a middling army."""
    if design.system.sheet.army == 1:
        return 1, 1
    first, second = (Fraction(design.system.price(design, unit)) for unit in (attacker, defender))
    if not (first and second):
        return (LARGEST_ARMY // 2,) * 2 if first == second else None

    def gap(counts: tuple[int, int]) -> Fraction:
        prices = first * counts[0], second * counts[1]
        return max(prices) / min(prices) - 1

    sizes = product(range(1, LARGEST_ARMY + 1), range(1, LARGEST_ARMY + 1))
    best = min(sizes, key=lambda counts: (gap(counts), abs(sum(counts) - LARGEST_ARMY)))
    return best if gap(best) <= _PRICE_TOLERANCE else None


def _survey(
    reference: Design, design: Design, fights: Iterator[Fight]
) -> tuple[float, tuple[Measure, ...]]:
    """From a few fights: the work of one in the slower game, and what is worth measuring.

    Where most fights end with both sides standing, who wins says little.
    """
    old, new, undecided = Trials(reference, exact_size=0), Trials(design, exact_size=0), []
    for fight in fights:
        with suppress(BadInput, NoAnswer):
            if not (trial := old.run(fight)).refusal:
                undecided.append(1 - trial.win - trial.loss)
                new.run(fight)
        if len(undecided) == _SURVEYED or old.work + new.work > _WORK:
            break
    if not undecided:
        return 1, ("win",)
    typical = max(old.work, new.work) / len(undecided)
    return typical, HITS_LOST if fmean(undecided) > 2 / 3 else ("win",)
