"""A game's combat rules, told in words."""

from dataclasses import dataclass
from typing import Any

from balance.analysis.roster.roster import Sources
from balance.combat.outcome import Stage
from balance.design.design import Design
from balance.result import Result

_SECTIONS = ("combat.", "rulings.", "tables.")


@dataclass(frozen=True, eq=False, repr=False)
class Rulebook(Result):
    """`settings` are `[combat]`, `[rulings]` and `[tables]`; `effects` are conditions and such."""

    design: Design
    settings: Sources
    effects: tuple[Stage, ...]

    @property
    def unmodelled(self) -> tuple[str, ...]:
        return self.design.unmodelled(["combat"])

    def as_json(self) -> dict[str, Any]:
        effects = [
            {"group": stage.title, "says": step.says, "paths": list(step.paths)}
            for stage in self.effects
            for step in stage.steps
        ]
        return {
            "says": self.design.system.terms.says,
            **self.settings.as_json(),
            "effects": effects,
        }


def rulebook(design: Design) -> Rulebook:
    rules = (path for path in design.rule_paths if path.startswith(_SECTIONS))
    settings = tuple(p for p in rules if p != "combat.unmodelled" and design.values[p] != "")
    # One that the designer has set stays in view, though no unit calls on it.
    idle = {p for p in design.unused if design.source(p).provenance == "assumed"}
    settings = tuple(path for path in settings if path not in idle)
    effects = tuple(stage for stage in design.system.effects(design) if stage.steps)
    return Rulebook(design, Sources(design, settings), effects)
