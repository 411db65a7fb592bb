"""Trying many armies in one seat against one enemy, and growing an army in proportion."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction

from balance.analysis.metagame.theatres import AIR
from balance.combat.fight import Fight, Fighter, Words, read_fight
from balance.combat.outcome import Method
from balance.combat.units import tier_of
from balance.design.design import Design
from balance.design.errors import BadInput, Lacking, NoAnswer, TooLarge, whole
from balance.design.numbers import Chance, Number

Army = tuple[Fighter, ...]

MOST_UNITS = 200
# The work of a fight is counted as the product of its sides' hits, plus this much.
_OVERHEAD = 200
_MOST_WORK = 2_000_000


def read_army(design: Design, words: Words, place: str) -> Army:
    try:
        army = read_fight(design, words, words).attackers
    except BadInput as error:
        faults = (
            replace(one, place=one.place.replace("attackers", place, 1)) for one in error.faults
        )
        raise type(error)(*faults) from None
    if len(army) > MOST_UNITS:
        raise TooLarge(f"Purchases are searched for armies of up to {MOST_UNITS} units.")
    return army


def counts(army: Army) -> dict[str, int]:
    return dict(Counter(one.unit for one in army))


def price_of(design: Design, army: Army) -> Number:
    return sum(design.system.price(design, unit) * many for unit, many in counts(army).items())


def in_proportion(mix: Army, size: int) -> Army:
    """An army of any size in the proportions of `mix`. One size up keeps every unit.

    >>> mix = (Fighter("infantry"), Fighter("infantry"), Fighter("gun"))
    >>> counts(in_proportion(mix, 2)), counts(in_proportion(mix, 7))
    ({'infantry': 2}, {'infantry': 5, 'gun': 2})
    """
    shares = Counter(mix)
    taken = dict.fromkeys(shares, 0)
    for _ in range(size):
        taken[max(shares, key=lambda one: Fraction(shares[one], taken[one] + 1))] += 1
    return tuple(one for one, count in taken.items() for _ in range(count))


def first_size(enough: Callable[[int], bool], most: int, guess: int = 1) -> int | None:
    """A size from 1 to `most` that is enough, where one fewer is not. It starts at `guess`."""
    low, high = 0, min(guess, most)
    while low < most:
        if enough(high):
            return low + 1 + bisect_left(range(low + 1, high), True, key=enough)
        low, high = high, min(most, high + max(1, high // 2))
    return None


def attacks(design: Design, unit: str, enemy: Army) -> bool:
    """A unit with no attack is not sent: a fort would be cheap cover, but cannot march."""
    return any(design[design.system.attack_path(design, unit, other)] for other in counts(enemy))


def on_offer(design: Design, present: Army, industry: int | None, ban: Words = ()) -> list[str]:
    """The units that have a price, are unlocked, and fight where those present do."""
    if industry is not None:
        whole("industry", industry, 0, 1_000)
    banned = counts(read_army(design, ban, "ban")) if ban else {}
    domains = {design.values.get(f"{one.unit}.domain") for one in present} | {AIR}
    return [
        unit
        for unit in design.units
        if unit not in banned
        and design.values.get(f"{unit}.domain") in domains
        and (industry is None or tier_of(design, unit) <= industry)
        and design.system.price(design, unit)
    ]


@dataclass
class Effort:
    """What one question has spent, over all its trials, and the methods that it used."""

    work: int = 0
    fights: int = 0
    methods: set[Method] = field(default_factory=set)

    @property
    def method(self) -> Method:
        return "float" if "float" in self.methods else "exact"

    def spend(self, design: Design, sides: Iterable[Army]) -> None:
        stat = design.system.hits_stat
        first, second = (sum(design.values[f"{f.unit}.{stat}"] for f in side) for side in sides)
        self.work, self.fights = self.work + first * second + _OVERHEAD, self.fights + 1
        if self.work > _MOST_WORK:
            raise TooLarge("This takes too many large fights. Use smaller armies, or fewer units.")


@dataclass
class Trial:
    """An attacker succeeds by winning, and a defender whenever the attacker does not.

    An attack that the rules forbid never wins, and `refusals` keeps the reason.
    """

    design: Design
    enemy: Army
    when: tuple[str, ...]
    defending: bool
    effort: Effort
    refusals: dict[Army, NoAnswer] = field(default_factory=dict)
    _known: dict[Army, Chance] = field(default_factory=dict)

    def fight(self, army: Army) -> Fight:
        sides = (self.enemy, army) if self.defending else (army, self.enemy)
        return Fight(*sides, self.when)

    def chance(self, army: Army) -> Chance:
        if army not in self._known:
            win = self._win(army)
            self._known[army] = 1 - win if self.defending else win
        return self._known[army]

    def _win(self, army: Army) -> Chance:
        self.effort.spend(self.design, (army, self.enemy))
        try:
            results, method = self.design.system.results(self.design, self.fight(army))
        except (Lacking, TooLarge):
            raise
        except NoAnswer as refusal:
            self.refusals[army] = refusal
            return Fraction(0)
        if method == "sampled":
            title = self.fight(army).title(self.design)
            raise TooLarge(f"{title} would be sampled, and noise would mislead the search.")
        self.effort.methods.add(method)
        return results["win"]
