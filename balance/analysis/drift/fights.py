"""Choosing the reference fights: the ones whose results say how a game plays."""

import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product
from statistics import fmean

from balance.analysis.drift.measures import (
    HITS_LOST,
    Measure,
    ReferenceFight,
    has_quick_tables,
    measure,
)
from balance.claims.book import Book
from balance.claims.fights import named_fight
from balance.combat.fight import Fight, Fighter
from balance.design.design import Design
from balance.design.errors import BadInput, NoAnswer
from balance.design.numbers import plural

SEED = 0
MOST_UNITS = 48
MOST_FROM_TABLES, MOST_ONE_BY_ONE = 3_000, 500
LARGEST_ARMY = 6
# Two armies are of equal price if neither costs this share more than the other.
_PRICE_TOLERANCE = Fraction(1, 4)
_FIGHTS_TO_CHOOSE_A_MEASURE = 40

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
        places = "; ".join(", ".join(when) for when in self.conditions if when)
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
    most = MOST_FROM_TABLES if has_quick_tables(design) else MOST_ONE_BY_ONE
    drawn = list(islice(legal_fights(reference, units, conditions), most + 1))
    measures = _measures(reference, drawn)
    most //= len(measures)
    order = {unit: place for place, unit in enumerate(units)}

    def place(fight: Fight) -> tuple[int, int, int]:
        sides = fight.attackers[0].unit, fight.defenders[0].unit
        return conditions.index(fight.when), order[sides[0]], order[sides[1]]

    chosen = [*(("", fight) for fight in sorted(drawn[:most], key=place)), *named]
    fights = tuple(ReferenceFight(fight, kind, name) for name, fight in chosen for kind in measures)
    before = tuple(measure(reference, reference, fights))
    sampled = len(drawn) > most or len(units) == MOST_UNITS < len(reference.units)
    return Reference(reference, fights, before, units, conditions, measures, sampled)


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
                if reference.system.results(reference, fight)[1] != "sampled":
                    yield name, fight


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


def legal_fights(
    reference: Design, units: Sequence[str], conditions: Sequence[When], seed: int = SEED
) -> Iterator[Fight]:
    """Each unit against each under each set of conditions, in a seeded random order."""
    pairings = list(product(conditions, units, units))
    random.Random(seed).shuffle(pairings)
    for when, attacker, defender in pairings:
        if counts := _army_sizes(reference, attacker, defender):
            fight = Fight((Fighter(attacker),) * counts[0], (Fighter(defender),) * counts[1], when)
            with suppress(BadInput, NoAnswer):
                if reference.system.results(reference, fight)[1] != "sampled":
                    yield fight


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


def _measures(reference: Design, fights: Sequence[Fight]) -> tuple[Measure, ...]:
    """Where most fights end with both sides standing, who wins says little."""
    undecided = [
        float(reference.system.results(reference, fight)[0]["undecided"])
        for fight in fights[:_FIGHTS_TO_CHOOSE_A_MEASURE]
    ]
    if undecided and fmean(undecided) > 2 / 3:
        return HITS_LOST
    return ("win",)
