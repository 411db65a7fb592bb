"""Questions about fights, laws, claims and the roster."""

from dataclasses import replace

from balance.analysis.matchups.counters import CounterWeb, counter_web
from balance.analysis.matchups.table import Matchups, matchups
from balance.analysis.roster.roster import Roster, Sources
from balance.analysis.roster.rulebook import Rulebook, rulebook
from balance.analysis.roster.unit_cards import UnitCards, unit_cards
from balance.analysis.sensitivity.doubts import Doubts, doubts
from balance.claims.check import Check, check
from balance.claims.fights import named_fight
from balance.combat.fight import Words, read_fight
from balance.combat.odds import Odds, odds
from balance.game.base import GameBase
from balance.mechanics.laws.build_time import Multipliers, multipliers
from balance.mechanics.laws.fighting_value import FightingValue, fighting_value
from balance.mechanics.laws.power import Power, power
from balance.systems import SYSTEMS


class Questions(GameBase):
    def fight(
        self,
        attackers: Words,
        defenders: Words,
        *,
        when: Words = (),
        support: Words = (),
        turns: int | None = None,
        losses: str | None = None,
    ) -> Odds:
        """The odds of a fight. A side reads like "3 infantry, armour@4", the last on 4 hits."""
        design = self.design
        fight = read_fight(
            design, attackers, defenders, when=when, support=support, turns=turns, losses=losses
        )
        return odds(design, fight)

    def example(self, name: str | None = None, *, duel: bool = False) -> Odds:
        """The odds of a fight that the claims name; by default, the first.

        With `duel`, only the first unit of each side fights.
        """
        fight = named_fight(self.design, self.book.subjects, name)
        if duel:
            fight = replace(fight, attackers=fight.attackers[:1], defenders=fight.defenders[:1])
        return odds(self.design, fight)

    def matchups(
        self, *, when: Words = (), turns: int | None = None, units: Words | None = None
    ) -> Matchups:
        """Each unit's chance to destroy each other, one on one."""
        return matchups(self.design, when=when, turns=turns, units=units)

    def multipliers(self) -> Multipliers:
        """The Industry multipliers that the build-time law allows."""
        return multipliers(self.design)

    def power(self) -> Power:
        """Each unit's power index against its tier's ceiling."""
        return power(self.design)

    def check(self, *only: str) -> Check:
        """Judge every claim and law, or only the claims with a given id, topic or source."""
        return check(self.design, self.book, *only)

    def cards(self, *units: str) -> UnitCards:
        """Each unit's card: stats, role, what it counters and what counters it."""
        return unit_cards(self.design, self.book, *units)

    def counters(self) -> CounterWeb:
        """The counters that the documents state, against those that the odds show."""
        return counter_web(self.design, self.book)

    def fighting_value(self) -> FightingValue:
        """What each unit is worth in a fight for its price, beside its power index."""
        return fighting_value(self.design)

    def doubts(self, *only: str) -> Doubts:
        """For each verdict that read assumed values, whether any one of them could flip it."""
        return doubts(self.design, self.book, *only)

    def content_hash(self) -> str:
        """The canonical SHA-256 of the unit set alone (US-2090)."""
        return self.design.content_hash()

    def roster(self) -> Roster:
        """Each unit's main stats, marked by provenance."""
        return Roster(self.design)

    def rulebook(self) -> Rulebook:
        """How a fight goes in this game, with its settings, conditions and supports."""
        return rulebook(self.design)

    def sources(self, *patterns: str) -> Sources:
        """Where values come from: a path, a unit, a section or a glob; by default, the rules."""
        design = self.design
        # A notebook that serves several games may ask for a section that only some systems have.
        foreign = {name for system in SYSTEMS.values() for name in system.rules.model_fields}
        foreign -= design.schema.rules.model_fields.keys()
        known = [one for one in patterns if one.partition(".")[0] not in foreign] or patterns
        return Sources(design, design.paths(*known) if patterns else design.rule_paths)
