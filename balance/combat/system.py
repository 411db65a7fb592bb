"""What a combat system must provide, so that nothing above it needs to know which one it is."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

from balance.design.numbers import Chance, Number
from balance.design.schema import Record, UnitRule
from balance.design.stats import Stat as Stat

if TYPE_CHECKING:
    from balance.combat.fight import Fight
    from balance.combat.outcome import Method, Outcome, Side, Stage
    from balance.combat.symbolic import Form, WinFormula
    from balance.design.design import Design
    from balance.engine.budget import Budget

MOST_PRICE = 1_000_000


@dataclass(frozen=True)
class Quantity:
    """A word that claims can use. `compute` gets the design, the subject and any `arguments`."""

    says: str
    compute: Callable[..., Any]
    arguments: tuple[str, ...] = ()


@dataclass(frozen=True)
class Sheet:
    """How a designer's table becomes units.

    `blank` has a value for each field that a table may leave out, and `implied` corrects those to
    suit the fields given. `spellings` are headers by field; a `groups` name sets several fields.
    `placeholders` keep a new unit within a game's laws; a blank `notable` field gets a warning.
    `rules` and `variants` are the text that a new game starts with. Its starter claims pit armies
    of equal price and up to `army` units against each other, or are duels if that is 1.
    `asides` are fields of numbers that no fight reads. `unused` gives the stats and rules of the
    system that an imported game makes no use of. `newer` fields came after format 1 was first
    released, and count in a content hash only where they are not blank.
    """

    blank: Mapping[str, Any]
    required: tuple[str, ...]
    spellings: Mapping[str, tuple[str, ...]]
    groups: Mapping[str, tuple[str, ...]]
    implied: Callable[[Mapping[str, Any]], dict[str, Any]]
    placeholders: Callable[[Mapping[str, Any]], dict[str, Any]]
    notable: tuple[str, ...]
    rules: str
    variants: Mapping[str, str]
    army: int = 1
    asides: tuple[str, ...] = ()
    newer: tuple[str, ...] = ()
    unused: Callable[["Design"], frozenset[str]] = lambda design: frozenset()


@dataclass(frozen=True)
class Terms:
    """A system's own words, for the results that all systems share.

    `says` tells how a fight goes. `hits` is what a unit runs out of, and `turn` what `--turns`
    counts. `working` heads the working, and `no_win` tells when a matchup cannot be won at all.
    """

    says: str
    hits: str
    turn: str
    working: str
    no_win: str


class System(Protocol):
    """A combat system. Every value that it uses is read through the design, and so is traced.

    Claims may use `figures` of a fight, `unit_words` of a unit, and `functions`. `cost_stat` is
    None where a price follows from the other stats. With `free_repair`, damage costs nothing.
    """

    unit: type[Record]
    rules: type[Record]
    unit_rules: tuple[UnitRule, ...]
    stats: Mapping[str, Stat]
    figures: Mapping[str, Quantity]
    unit_words: Mapping[str, Quantity]
    functions: Mapping[str, Quantity]
    sheet: Sheet
    terms: Terms
    cost_stat: str | None
    hits_stat: str
    tier_stat: str
    free_repair: bool

    def vet(self, design: "Design") -> None:
        """Raise BadInput if a formula, rule or unit names something that the game lacks."""

    def dials(self, design: "Design") -> tuple[str, ...]:
        """The paths of the rules that the desk offers for editing."""

    def price(self, design: "Design", unit: str) -> Number:
        """What one unit is worth: a whole number or a Fraction, and 0 if it has no price."""

    def conditions(self, design: "Design") -> Mapping[str, str]:
        """Each condition with what it means. `at_sea`, if there, puts aircraft in that theatre."""

    def effects(self, design: "Design") -> "tuple[Stage, ...]":
        """What conditions and the like do, in words."""

    def supporters(self, design: "Design") -> tuple[str, ...]:
        """The units that can support a fight without being in it."""

    def attack_path(
        self, design: "Design", attacker: str, defender: str, when: tuple[str, ...] = ()
    ) -> str:
        """The path of the stat with which one unit attacks another, under these conditions."""

    def solve(self, design: "Design", fight: "Fight") -> "tuple[Outcome, tuple[Stage, ...]]":
        """The distribution of endings and the working. Raises NoAnswer for an illegal attack."""

    def results(self, design: "Design", fight: "Fight") -> "tuple[Mapping[str, Chance], Method]":
        """The chance of each result alone, which can be far quicker than `solve`."""

    def formula(self, design: "Design", fight: "Fight", form: "Form") -> "WinFormula":
        """The win chance in symbols."""


@runtime_checkable
class RoundRobin(Protocol):
    """What a system may offer as well. Without it, matchups are fought one at a time."""

    def round_robin(
        self, design: "Design", units: Sequence[str], terms: "Fight"
    ) -> list[list[float | None]]:
        """Each unit's chance to beat each, with the conditions and turns of `terms`.

        A row is an attacker's, and None is an attack that is not allowed.
        """


@dataclass(frozen=True)
class Estimate:
    """`work` is in steps of about a nanosecond. `lost` is each unit's mean share lost."""

    win: float
    loss: float
    work: float
    lost: "Mapping[Side, Sequence[Chance]]"


class Clash(NamedTuple):
    """A fight of one type against another. Losses are in units' worth, and count damage."""

    win: float
    loss: float
    attackers_lost: float
    defenders_lost: float


# By attacker and defender, the fight between any numbers of each.
Clashes = Mapping[tuple[str, str], Callable[[int, int], Clash]]


@runtime_checkable
class OneTypeArmies(Protocol):
    """A system that can fight every pair of one-type armies far quicker together than apart."""

    def clashes(self, design: "Design", units: Sequence[str], when: tuple[str, ...]) -> Clashes:
        """In floats, and good at any price. Pairs may be left out, or all of them."""


class Estimates(Protocol):
    """A system with a quick way in floats, which searches take for all but small fights."""

    def estimate(
        self, design: "Design", fight: "Fight", allowance: float, *, losses: bool
    ) -> Estimate | None:
        """None if it has none for this fight. Never sampled.

        It may raise TooLarge past `allowance`, and leave `lost` empty unless asked for `losses`.
        """


@runtime_checkable
class Scriptable(Protocol):
    """A system whose rounds may be scripts. `unwritten` has what each is until a game gives it."""

    unwritten: Mapping[str, str]

    def has_slow_duels(self, design: "Design") -> bool:
        """Whether many duels are far quicker together, in floats, than one by one."""

    def duel_wins(
        self,
        design: "Design",
        pairs: Sequence[tuple[str, str]],
        terms: "Fight",
        budget: "Budget | None" = None,
    ) -> Sequence[float | None]:
        """The win chance of each attacker against its defender; None if that is not allowed.

        A system that counts this work charges `budget`, and raises TooLarge when it is spent.
        """


@runtime_checkable
class Sums(Protocol):
    """A system that can carry its working on to the odds, in sums that can be done by hand."""

    def sums(self, design: "Design", fight: "Fight") -> "tuple[Stage, ...]":
        """None of them, if this fight takes too many."""


@runtime_checkable
class Warns(Protocol):
    """A system that can tell when its rules are legal, but cannot be what was meant."""

    def warnings(self, design: "Design") -> tuple[str, ...]: ...


def rule_warnings(design: "Design") -> tuple[str, ...]:
    system = design.system
    return system.warnings(design) if isinstance(system, Warns) else ()


@runtime_checkable
class FixedRules(Protocol):
    """A system may name, by globs, the numbers that say what a fight is and not how it goes.

    A repair that keeps matchups takes any other number that the fights read for a modifier.
    """

    fixed_rules: tuple[str, ...]


def has_tactics(system: System) -> bool:
    """Whether it knows every option of `Fight` after `bombard`: retreat, and so on."""
    return getattr(system, "has_tactics", False)
