"""What the desk asks of a draft, in pieces small enough that an edit touches few of them."""

from collections.abc import Hashable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from balance.analysis.matchups import table as matchups
from balance.analysis.matchups.table import Matchup
from balance.apps.desk.answers import Questions
from balance.apps.desk.duel_batches import DuelBatches
from balance.apps.desk.written import same_rule
from balance.claims.book import Book
from balance.claims.laws import laws
from balance.claims.verdict import judge
from balance.combat.fight import Fight, Fighter
from balance.combat.system import rule_warnings
from balance.combat.trials import Trials
from balance.combat.units import tier_of
from balance.design.design import Design
from balance.design.errors import BadInput, TooLarge
from balance.design.numbers import Chance
from balance.design.provenance import Basis
from balance.mechanics.laws import power

WARNINGS = "warnings"


class ClaimKey(NamedTuple):
    """`wording` makes a reprinted figure a new question."""

    id: str
    wording: str


class Pairing(NamedTuple):
    attacker: str
    defender: str
    when: tuple[str, ...]


class WatchedDuel(NamedTuple):
    """A matchup, and its chance when the desk was opened."""

    now: Matchup
    was: Chance | None

    @property
    def has_moved(self) -> bool:
        """Floats that were summed in another order are still the same chance."""
        if self.now.win is None or self.was is None:
            return self.now.win != self.was
        if self.now.method == "exact" and not isinstance(self.was, float):
            return self.now.win != self.was
        return abs(float(self.now.win) - float(self.was)) > 1e-12


class Standing(NamedTuple):
    """A unit's power index against its tier's ceiling."""

    tier: int
    power: int | Fraction
    ceiling: int | None
    basis: Basis
    ceiling_basis: Basis


def law_key(law: str) -> Hashable:
    return f"law {law}"


def power_key(unit: str) -> Hashable:
    return f"power {unit}"


def claim_keys(book: Book) -> dict[str, ClaimKey]:
    return {name: ClaimKey(name, repr(dict(claim))) for name, claim in book.claims.items()}


def about_claims(book: Book, keys: dict[str, ClaimKey]) -> Questions:
    return {key: partial(judge, book=book, name=name) for name, key in keys.items()}


def about_rules(design: Design) -> Questions:
    return {WARNINGS: rule_warnings, **{law_key(law.id): law.breach for law in laws(design)}}


def about_units(
    start: Design, units: tuple[str, ...], when: tuple[str, ...], batches: DuelBatches
) -> Questions:
    pairings = (Pairing(attacker, defender, when) for attacker in units for defender in units)
    duels: Questions = {pairing: partial(_duel, start, pairing, batches) for pairing in pairings}
    ranked = units if power.INDEX in start else ()
    return {**duels, **{power_key(unit): partial(_standing, unit) for unit in ranked}}


def matchup(design: Design, pairing: Pairing, batches: DuelBatches) -> Matchup:
    if batched := batches.matchup(design, pairing.attacker, pairing.defender):
        return batched
    fight = Fight((Fighter(pairing.attacker),), (Fighter(pairing.defender),), pairing.when)
    return matchups.matchup(Trials(design), fight)


def _duel(start: Design, pairing: Pairing, batches: DuelBatches, design: Design) -> WatchedDuel:
    now = matchup(design, pairing, batches)
    reads = now.basis.reads
    if same_rule(start, design) and all(start.values[p] == design.values[p] for p in reads):
        return WatchedDuel(now, now.win)
    try:
        return WatchedDuel(now, matchup(start, pairing, batches).win)
    except (BadInput, TooLarge):
        return WatchedDuel(now, None)


def _standing(unit: str, design: Design) -> Standing:
    own, its_tier = design.recording(), design.recording()
    index, limit = power.power_index(own, unit), power.ceiling(its_tier, unit)
    return Standing(tier_of(design, unit), index, limit, own.basis(), its_tier.basis())
