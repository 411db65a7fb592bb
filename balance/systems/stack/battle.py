"""A fight reduced to plain numbers. Everything below this reads no stats.

A kind is a type of unit on one side, and is known by its index in that side's `kinds`.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

Kinds = frozenset[int]


class Gun(NamedTuple):
    """Anti-air or depth charges. `shots` and `rounds` are negative when unlimited."""

    volley: str
    strength: int
    sides: int
    shots: int
    rounds: int
    overstacks: bool
    damages: bool
    suicide_on_hit: bool
    targets: Kinds
    silenced_by: Kinds

    def fires_in(self, round_number: int) -> bool:
        return self.rounds < 0 or round_number <= self.rounds

    @property
    def repeats(self) -> bool:
        return self.fires_in(2)


class NewForm(NamedTuple):
    """With exactly `at_hits` left, a unit becomes another kind, with `hits` left."""

    at_hits: int
    kind: int
    hits: int


class Kind(NamedTuple):
    """`strength` includes terrain and landing but no support, and may lie outside the die.

    It may hit `targets`, or beside a destroyer `targets_found`. It `holds` ground unless it is
    infrastructure, and is `armed` if it has any strength or gives any support. It `submerges` from
    aircraft whatever its owner wants, and `dives` if its owner has chosen to.
    """

    strength: int
    dice: int
    best_die: bool
    targets: Kinds
    targets_found: Kinds
    gun: Gun | None
    holds: bool
    armed: bool
    air: bool
    first_strike: bool
    destroyer: bool
    hidden: bool
    submerges: bool
    dives: bool
    defenceless: bool
    suicide: bool
    suicide_on_hit: bool
    forms: tuple[NewForm, ...]


class SupportBonus(NamedTuple):
    """Each giver has `number` bonuses for the kinds in `to`. A negative `limit` is none.

    One that `overshoots` counts only its own bonuses against the limit, unless that is reached.
    """

    giver: int
    to: Kinds
    effects: frozenset[str]
    bonus: int
    number: int
    label: str
    limit: int
    overshoots: bool = False


class Army(NamedTuple):
    """`order`, `hits` and `places` run over the units, first casualty first.

    `places` are their positions among the `size` units that the fight names. `helps` are its
    supports for its own side and `hinders` those for the enemy, each in order of precedence.
    The last `reserve` units of the order are the second wave.
    """

    kinds: tuple[Kind, ...]
    order: tuple[int, ...]
    hits: tuple[int, ...]
    places: tuple[int, ...]
    size: int
    helps: tuple[SupportBonus, ...]
    hinders: tuple[SupportBonus, ...]
    reserve: int = 0

    def opening_counts(self) -> list[int]:
        first_wave = self.order[: len(self.order) - self.reserve]
        return [first_wave.count(kind) for kind in range(len(self.kinds))]


class Shelling(NamedTuple):
    """Bombarding ships of one type."""

    strength: int
    dice: int
    best_die: bool
    ships: int
    targets: Kinds


@dataclass(frozen=True)
class StackBattle:
    """`rounds` is 0 where there is no cap. With `quirks`, it is fought as TripleA's engine would.

    The attackers withdraw at `retreat_at` units or fewer. With `prices`, which run over each
    side's order, they withdraw whenever that is best. `shelling_supports` are the attackers' and
    the defenders' supports, with the entries of `shelling` as their recipients.
    """

    attacker: Army
    defender: Army
    sides: int
    rounds: int = 0
    shelling: tuple[Shelling, ...] = ()
    shelling_supports: tuple[tuple[SupportBonus, ...], ...] = ((), ())
    shelled_answer: bool = False
    defender_strikes_first: bool = False
    always_strike_first: bool = False
    low_luck: bool = False
    low_luck_aa: bool = False
    choose_aa_victims: bool = False
    helpless_are_lost: bool = False
    quirks: bool = False
    dive_before_fire: bool = False
    retreat_at: int = 0
    prices: tuple[tuple[Fraction, ...], ...] = ()

    @property
    def armies(self) -> tuple[Army, Army]:
        return self.attacker, self.defender
