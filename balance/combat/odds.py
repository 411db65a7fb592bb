"""The odds of one fight, and the questions that a designer can ask of them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from balance.combat.casualties import Casualties, casualties
from balance.combat.fight import Fight
from balance.combat.guns import charging
from balance.combat.intervals import Intervals, intervals
from balance.combat.outcome import (
    RESULTS,
    SIDES,
    Ending,
    Losses,
    Method,
    Outcome,
    RetreatChart,
    Stage,
)
from balance.combat.symbolic import Form, WinFormula, read_form
from balance.combat.system import has_tactics, rule_warnings
from balance.combat.target import Target, reach
from balance.design.design import Design
from balance.design.numbers import Chance, Number, ratio
from balance.design.provenance import Basis
from balance.result import Result

if TYPE_CHECKING:
    from sympy import Expr


@dataclass(frozen=True, eq=False, repr=False)
class Odds(Result):
    """Chances are Fractions when `method` is "exact", and floats otherwise."""

    design: Design
    fight: Fight
    outcome: Outcome
    working: Sequence[Stage]
    basis: Basis

    @property
    def title(self) -> str:
        return self.fight.title(self.design)

    @property
    def endings(self) -> Mapping[Ending, Chance]:
        return self.outcome.endings

    @property
    def method(self) -> Method:
        return self.outcome.method

    @property
    def win(self) -> Chance:
        return self.outcome.results["win"]

    @property
    def loss(self) -> Chance:
        return self.outcome.results["loss"]

    @property
    def both_destroyed(self) -> Chance:
        return self.outcome.results["both_destroyed"]

    @property
    def undecided(self) -> Chance:
        return self.outcome.results["undecided"]

    @property
    def retreats(self) -> Chance:
        """The chance that the attackers withdraw, which is a part of `undecided`."""
        return self.outcome.retreats

    @property
    def takes(self) -> Chance | None:
        """In a stack battle on land, the chance of a win with a land unit left; else None."""
        return self.outcome.takes

    @property
    def policy(self) -> RetreatChart | None:
        """With the best retreat, what to do, by the hits left to the attackers and defenders."""
        return self.outcome.policy

    @cached_property
    def attacker(self) -> Losses:
        return self.outcome.losses("attacker")

    @cached_property
    def defender(self) -> Losses:
        return self.outcome.losses("defender")

    @cached_property
    def casualties(self) -> Casualties:
        """Survivors by type, and the price that each side loses."""
        return casualties(self.design, self.fight, self.outcome, self.basis)

    @property
    def swing(self) -> Chance:
        """The mean price that the defenders lose, less the mean price that the attackers lose."""
        return self.casualties.swing

    @cached_property
    def intervals(self) -> Intervals | None:
        """The 95% intervals of mean losses, survivors and the swing; None unless sampled."""
        return intervals(self.design, self.fight, self.outcome)

    @property
    def assumes(self) -> tuple[str, ...]:
        return self.basis.assumed

    @property
    def warnings(self) -> tuple[str, ...]:
        return (*rule_warnings(self.design), *charging(self.design, self.fight))

    def formula(self, form: Form = "shares") -> WinFormula:
        """The win chance in "shares", in "strengths", or as the "general" sum for any hits."""
        return self.design.system.formula(self.design.recording(), self.fight, read_form(form))

    def symbolic(self, form: Form = "shares") -> "Expr":
        """The sympy expression of `formula(form)`."""
        return self.formula(form).expression

    def needed(self, target: Number | str) -> Target:
        """The share, and the attack, at which the win chance reaches `target`, such as "50%"."""
        return reach(self.design, self.fight, target)

    def as_json(self) -> dict[str, Any]:
        results = self.outcome.results
        keys: dict[str, Any] = {"fight": self.title, "method": self.method}
        keys |= {result: float(results[result]) for result in RESULTS}
        if self.method == "exact":
            keys["exact"] = {result: ratio(Fraction(results[result])) for result in RESULTS}
        if has_tactics(self.design.system):
            keys |= self._tactics_json()
        if self.method == "sampled":
            keys["sampled"] = {"trials": self.outcome.trials, "seed": self.outcome.seed}
            keys["interval"] = {result: self.outcome.interval(result) for result in RESULTS}
        for side, lost in zip(SIDES, (self.attacker, self.defender), strict=True):
            keys[side] = {"hits_lost": float(lost.hits_lost), "units_lost": float(lost.units_lost)}
            keys[side] |= self.casualties.of(side).as_json()
            if self.intervals:
                keys[side]["interval"] = asdict(self.intervals.of(side))
        keys["swing"] = float(self.swing)
        if self.intervals:
            keys["swing_interval"] = self.intervals.swing
        keys["swing_assumes"] = list(self.casualties.basis.assumed)
        keys["working"] = [
            {"stage": stage.title, "step": says, "value": None if value is None else float(value)}
            for stage in self.working
            for says, value, _ in stage.steps
        ]
        keys["warnings"] = list(self.warnings)
        return keys | {"assumes": list(self.assumes)}

    def _tactics_json(self) -> dict[str, Any]:
        keys: dict[str, Any] = {"retreats": float(self.retreats)}
        if self.takes is not None:
            keys["takes"] = float(self.takes)
        if self.method == "float":
            keys["dropped"] = self.outcome.dropped
        if self.policy is not None:
            keys["policy"] = [
                {"attacker_hits": own, "defender_hits": theirs, "choice": choice}
                for (own, theirs), choice in self.policy.items()
            ]
        return keys


def odds(design: Design, fight: Fight) -> Odds:
    reading = design.recording()
    outcome, working = design.system.solve(reading, fight)
    return Odds(design, fight, outcome, working, reading.basis())
