"""Strengths in per mille, modified in the rules' order with a floor after each step (US-040)."""

from typing import Any, Literal, NamedTuple

from balance.combat.fight import Fighter
from balance.combat.outcome import Step
from balance.design.design import Design
from balance.design.numbers import PER_MILLE, number, scale
from balance.systems.race.units import STATS

SUPPRESSED = "suppressed"
DETECTED = "detected"

Fire = Literal["race", "flak", "shell"]


class Strength(NamedTuple):
    """A unit's strength and how it got there.

    `now` has its hp and then its state variables, as far as they are known; the rest are as new.
    """

    unit: str
    value: int
    steps: tuple[Step, ...]
    now: tuple[Any, ...] = ()

    def times(self, permille: int, why: str, *paths: str) -> "Strength":
        value = scale(self.value, permille)
        step = Step(f"{why}: × {number(permille / PER_MILLE)}", value, paths)
        return Strength(self.unit, value, (*self.steps, step))


class Meeting(NamedTuple):
    """Two strengths about to meet: who fires, and at what."""

    kind: Fire
    attack: Strength
    defence: Strength

    def at(self, firer: tuple[Any, ...], target: tuple[Any, ...]) -> "Meeting":
        """The same meeting, given how each unit is `now`."""
        return Meeting(
            self.kind, self.attack._replace(now=firer), self.defence._replace(now=target)
        )


def damaged(one: Fighter) -> tuple[int, ...]:
    """How a unit is `now` as a fight starts."""
    return (one.hits,) if one.hits else ()


def has(design: Design, unit: str, flag: str) -> bool:
    return flag in design[f"{unit}.flags"]


def base(design: Design, path: str) -> Strength:
    unit, _, stat = path.partition(".")
    points = design[path]
    label = "attack" if design.schema.is_open and stat == "atkLand" else STATS[stat].label
    step = Step(f"{design.name(unit)}, {label} {points}", points * PER_MILLE, (path,))
    return Strength(unit, points * PER_MILLE, (step,))


def attack(design: Design, path: str, defender: str, when: tuple[str, ...]) -> Strength:
    strength = base(design, path)
    for name in when:
        if _applies(design, name, "attack", strength.unit):
            rule = f"conditions.{name}.attack"
            strength = strength.times(design[rule], name, rule)
    if has(design, defender, "submerged") and (
        has(design, strength.unit, "sonar") or design["rulings.submerged"] == "any-attack"
    ):
        strength = strength.times(design["combat.submerged"], "submerged", "combat.submerged")
    return strength


def defence(
    design: Design, unit: str, when: tuple[str, ...], *, suppressed: bool, shelled: bool = False
) -> Strength:
    strength = base(design, f"{unit}.def")
    for name in when:
        if not _applies(design, name, "defence", unit):
            continue
        if shelled and _option(design, name, "ignoredByShells"):
            continue
        rule, kept = f"conditions.{name}.defence", f"conditions.{name}.keptWhenSuppressed"
        bonus = design[rule] - PER_MILLE
        if suppressed and kept in design and bonus > 0:
            reduced = PER_MILLE + scale(bonus, design[kept])
            strength = strength.times(reduced, f"{name}, suppressed", rule, kept)
        else:
            strength = strength.times(design[rule], name, rule)
    return strength


def besieges(design: Design, gun: str, when: tuple[str, ...]) -> bool:
    return has(design, gun, "siege") and any(_option(design, name, "besieged") for name in when)


def _option(design: Design, condition: str, key: str) -> Any:
    return design.get(f"conditions.{condition}.{key}")


def _applies(design: Design, condition: str, key: str, unit: str) -> bool:
    if f"conditions.{condition}.{key}" not in design:
        return False
    needs = _option(design, condition, "needs")
    return needs is None or has(design, unit, needs)
