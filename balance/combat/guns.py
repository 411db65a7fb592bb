"""Guns: units that can shell a position instead of charging it."""

from dataclasses import replace
from typing import Protocol, runtime_checkable

from balance.combat.fight import MAX_TURNS, Fight, Fighter
from balance.design.design import Design
from balance.design.errors import NoAnswer, bad_input, whole


@runtime_checkable
class Bombards(Protocol):
    """A system in which a unit may either attack or give support, for `Fight.bombard` turns."""

    def can_shell(self, design: Design, unit: str, target: str) -> bool:
        """It leaves no read behind, since a fight that uses the gun reads the same."""


def read_bombard(design: Design, turns: int | None) -> int | None:
    if turns is None:
        return None
    if not isinstance(design.system, Bombards):
        advice = "Leave it out. Units that fire before a battle are named with --support."
        raise bad_input("bombard", "this game has no guns that shell for turns on end", advice)
    return whole("bombard", turns, 0, MAX_TURNS) or None


def guns_among(design: Design, fight: Fight) -> tuple[Fighter, ...]:
    """The attackers that could shell instead."""
    can_shell = getattr(design.system, "can_shell", None)
    units, targets = ({one.unit for one in side} for side in (fight.attackers, fight.defenders))
    guns = {u for u in units if can_shell and any(can_shell(design, u, t) for t in targets)}
    return tuple(one for one in fight.attackers if one.unit in guns)


def bombarding(design: Design, fight: Fight, turns: int | None) -> Fight:
    """The fight in which the attackers' guns join the support, and it shells for some turns."""
    if not turns:
        return fight
    guns = guns_among(design, fight)
    assault = tuple(one for one in fight.attackers if one not in guns)
    if not assault:
        raise NoAnswer("Shells never take a position, and only guns attack. Add a unit to assault.")
    support = (*fight.support, *guns)
    return replace(fight, attackers=assault, support=support, bombard=turns if support else 1)


def charging(design: Design, *fights: Fight) -> tuple[str, ...]:
    """A warning if any of these fights sends guns in with the assault."""
    guns = dict.fromkeys(design.name(gun.unit) for one in fights for gun in guns_among(design, one))
    if not guns:
        return ()
    return (
        f"Guns are sent charging here: {', '.join(guns)}. "
        "With --bombard TURNS they shell first, and stay out of the assault.",
    )
