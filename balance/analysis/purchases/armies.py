"""Reading, pricing and growing armies, and trying them in one seat against one enemy."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

from balance.combat.fight import Fight, Fighter, Words, read_fight
from balance.combat.guns import bombarding, charging
from balance.combat.trials import SECOND, Trial, Trials
from balance.combat.units import AIR, is_fielded, tier_of
from balance.design.bisection import first_passing, widening
from balance.design.design import Design
from balance.design.errors import BadInput, NoAnswer, TooLarge, whole
from balance.design.numbers import Chance, Number

Army = tuple[Fighter, ...]

MOST_UNITS = 200
# Up to this product of the sides' hits, a fight is quick enough in fractions.
_EXACT_SIZE = 3_000
_MOST_WORK = 60 * SECOND


def _read_units(design: Design, words: Words, place: str) -> Army:
    try:
        return read_fight(design, words, words).attackers
    except BadInput as error:
        faults = (
            replace(one, place=one.place.replace("attackers", place, 1)) for one in error.faults
        )
        raise type(error)(*faults) from None


def read_army(design: Design, words: Words, place: str) -> Army:
    if len(army := _read_units(design, words, place)) > MOST_UNITS:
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
    return first_passing(range(1, most + 1), enough, widening(min(guess, most), most, 1.4))


def attacks(design: Design, unit: str, enemy: Army) -> bool:
    """A unit with no attack is not sent: a fort would be cheap cover, but cannot march."""
    if can_attack := getattr(design.system, "can_attack", None):
        return any(can_attack(design, unit, other) for other in counts(enemy))
    return any(design[design.system.attack_path(design, unit, other)] for other in counts(enemy))


def serves(design: Design, unit: str, enemy: Army, defending: bool) -> bool:
    """Whether a unit is a buy for this seat. One that its attack uses up holds no ground."""
    if defending:
        return "expendable" not in (design.system_field(unit, "flags") or ())
    return attacks(design, unit, enemy)


def on_offer(design: Design, present: Army, industry: int | None, ban: Words = ()) -> list[str]:
    """The units that have a price, are unlocked, and fight where those present do."""
    if industry is not None:
        whole("industry", industry, 0, 1_000)
    banned = counts(_read_units(design, ban, "ban")) if ban else {}
    domains = {design.system_field(one.unit, "domain") for one in present} | {AIR}
    return [
        unit
        for unit in design.units
        if unit not in banned
        and design.system_field(unit, "domain") in domains
        and (industry is None or tier_of(design, unit) <= industry)
        and design.system.price(design, unit)
        and is_fielded(design, unit)
    ]


def purchase_trials(design: Design) -> Trials:
    why = "and noise would mislead the search"
    return Trials(design.recording(), _EXACT_SIZE, _MOST_WORK, if_sampled=why)


@dataclass(frozen=True)
class Opposition:
    """An attacker succeeds by winning, and a defender whenever the attacker does not.

    An attack that the rules forbid never wins. With `bombard`, the attacker's guns shell first.
    """

    trials: Trials
    enemy: Army
    when: tuple[str, ...]
    defending: bool
    bombard: int | None = None

    @property
    def design(self) -> Design:
        return self.trials.design

    def chance(self, army: Army) -> Chance:
        win = self.trial(army).win
        return 1 - win if self.defending else win

    def trial(self, army: Army) -> Trial:
        try:
            fight = bombarding(self.design, self.charge(army), self.bombard)
        except NoAnswer as refusal:
            return Trial(Fraction(0), Fraction(0), "exact", refusal=refusal)
        return self.trials.run(fight)

    def warnings(self, *armies: Army) -> tuple[str, ...]:
        return () if self.bombard else charging(self.design, *map(self.charge, armies))

    def charge(self, army: Army) -> Fight:
        """The fight in which nobody stays back."""
        sides = (self.enemy, army) if self.defending else (army, self.enemy)
        return Fight(*sides, self.when)
