"""A fight reduced to plain numbers. Everything below this reads no stats.

A kind is a type of unit on one side, and is known by its index in that side's `kinds`.
"""

from dataclasses import dataclass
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


class Kind(NamedTuple):
    """`strength` includes terrain and landing but no support, and may lie outside the die.

    It may hit `targets`, or beside a destroyer `targets_found`. It `holds` ground unless it is
    infrastructure, and is `armed` if it has any strength or gives any support.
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
    submerges: bool
    defenceless: bool
    suicide: bool
    suicide_on_hit: bool


class SupportBonus(NamedTuple):
    """Each giver has `number` bonuses for the kinds in `to`. A negative `limit` is none."""

    giver: int
    to: Kinds
    effects: frozenset[str]
    bonus: int
    number: int
    label: str
    limit: int


class Army(NamedTuple):
    """`order`, `hits` and `places` run over the units, first casualty first.

    `places` are their positions among the `size` units that the fight names. `helps` are its
    supports for its own side and `hinders` those for the enemy, each in order of precedence.
    """

    kinds: tuple[Kind, ...]
    order: tuple[int, ...]
    hits: tuple[int, ...]
    places: tuple[int, ...]
    size: int
    helps: tuple[SupportBonus, ...]
    hinders: tuple[SupportBonus, ...]


class Shelling(NamedTuple):
    """Bombarding ships of one type."""

    strength: int
    dice: int
    best_die: bool
    ships: int
    targets: Kinds


@dataclass(frozen=True)
class StackBattle:
    """`rounds` is 0 where there is no cap."""

    attacker: Army
    defender: Army
    sides: int
    rounds: int = 0
    shelling: tuple[Shelling, ...] = ()
    shelled_answer: bool = False
    defender_strikes_first: bool = False
    always_strike_first: bool = False
    low_luck: bool = False
    low_luck_aa: bool = False
    choose_aa_victims: bool = False
    helpless_are_lost: bool = False
