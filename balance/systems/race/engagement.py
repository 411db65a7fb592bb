"""Who may engage whom, and on what terms."""

from balance.design.design import Design
from balance.systems.race.rounds import attack_path
from balance.systems.race.strengths import DETECTED, has


def refusal(design: Design, attacker: str, defender: str) -> str | None:
    """Why the attack is not allowed, or None."""
    path = attack_path(design, attacker, defender)
    if not design[path]:
        why = f"{path} is 0, which forbids the attack"
    elif out_of_reach(design, attacker, defender):
        least = design["combat.highAltitudeFlak"]
        why = f"at high altitude it takes flak {least} or the intercept flag"
    else:
        return None
    return f"{design.name(attacker)} cannot attack {design.name(defender)}: {why}."


def out_of_reach(design: Design, unit: str, aircraft: str) -> bool:
    return (
        has(design, aircraft, "highAltitude")
        and not has(design, unit, "intercept")
        and design[f"{unit}.flak"] < design["combat.highAltitudeFlak"]
    )


def overflown(design: Design, attacker: str, defender: str) -> bool:
    """Whether a land or sea defender is unable to engage the attacker."""
    return design[f"{defender}.domain"] != "air" and out_of_reach(design, defender, attacker)


def fires_flak(design: Design, attacker: str, defender: str) -> bool:
    return (
        design[f"{attacker}.domain"] == "air"
        and design[f"{defender}.flak"] > 0
        and not overflown(design, attacker, defender)
    )


def ambushes(design: Design, attacker: str, defender: str, when: tuple[str, ...]) -> bool:
    hidden = has(design, attacker, "ambush") and DETECTED not in when
    return hidden and not has(design, defender, "sonar")


def round_limit(design: Design, attacker: str, defender: str) -> int | None:
    """A strike run never limits a fight against an aircraft (US-270)."""
    if design[f"{defender}.domain"] == "air":
        return None
    return design[f"{attacker}.strikeRun"] or None
