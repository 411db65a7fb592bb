"""The intermediate figures of a hit race, for claims. Each reads only what it needs."""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction

from balance.combat.fight import Fight, starting_hits
from balance.combat.system import Quantity
from balance.design.design import Design
from balance.design.errors import NoAnswer, unknown
from balance.design.numbers import PER_MILLE
from balance.systems.race import engagement, rounds, strengths
from balance.systems.race.formulas import HP, SHARE, fields_read
from balance.systems.race.strengths import Meeting, damaged


def _leaders(fight: Fight) -> tuple[str, str]:
    return fight.attackers[0].unit, fight.defenders[0].unit


def _race(design: Design, fight: Fight) -> Meeting:
    if reason := engagement.refusal(design, *_leaders(fight)):
        raise NoAnswer(reason)
    meeting = rounds.race(design, *_leaders(fight), fight.when)
    return meeting.at(damaged(fight.attackers[0]), damaged(fight.defenders[0]))


def _flak(design: Design, fight: Fight) -> Meeting:
    if not engagement.fires_flak(design, *_leaders(fight)):
        raise NoAnswer("No flak is fired in this fight.")
    meeting = rounds.flak(design, *_leaders(fight))
    return meeting.at(damaged(fight.defenders[0]), damaged(fight.attackers[0]))


def _shell(design: Design, fight: Fight) -> Meeting:
    if not fight.support:
        raise NoAnswer("This fight has no support.")
    gun, target = fight.support[0], fight.defenders[0]
    return rounds.shell(design, gun.unit, target.unit, fight.when).at(damaged(gun), damaged(target))


def _defence_through(design: Design, fight: Fight, condition: str) -> int:
    if condition not in fight.when:
        raise unknown("condition", str(condition), fight.when)
    when = fight.when[: fight.when.index(condition) + 1]
    suppressed = strengths.SUPPRESSED in fight.when
    return strengths.defence(design, fight.defenders[0].unit, when, suppressed=suppressed).value


def _shots(design: Design, fight: Fight, gun: str) -> int:
    return int(design[f"{gun}.bombardShots"]) * rounds.siege(design, gun, fight.when, "shots")


def _shell_hits(design: Design, fight: Fight) -> Fraction:
    target, mean = fight.defenders[0], Fraction(0)
    at_once = design["rulings.suppression"] == "at-once"
    later = (*fight.when, strengths.SUPPRESSED) if at_once else fight.when
    wears = HP in fields_read(design[SHARE])
    # By whether a shell has hit, and the target's hits if the share reads them.
    states: dict[tuple[bool, tuple[int, ...]], Fraction]
    states = {(False, (starting_hits(design, target),) if wears else ()): Fraction(1)}
    for gun in fight.support:
        first, rest = (rounds.shell(design, gun.unit, target.unit, w) for w in (fight.when, later))
        for _ in range(_shots(design, fight, gun.unit)):
            before, states = states, defaultdict(Fraction)
            for (struck, hits), mass in before.items():
                meeting, left = (rest if struck else first).at(damaged(gun), hits), hits
                lands = mass * rounds.share(design, meeting)[0] / PER_MILLE
                if wears:
                    factor = rounds.siege(design, gun.unit, fight.when, "damage")
                    left = (max(1, hits[0] - factor * rounds.damage(design, meeting)),)
                mean += lands
                states[True, left] += lands
                states[struck, hits] += mass - lands
    return mean


def _flak_hits(design: Design, fight: Fight) -> Fraction:
    flak, _ = rounds.play(design, _flak(design, fight))
    return flak.share * min(flak.dealt, starting_hits(design, fight.attackers[0]))


def _parts(prefix: str, what: str, meet: Callable[[Design, Fight], Meeting]) -> dict[str, Quantity]:
    return {
        f"{prefix}attack": Quantity(
            f"the firer's modified strength {what}", lambda d, f: meet(d, f).attack.value
        ),
        f"{prefix}defence": Quantity(
            f"the target's modified strength {what}", lambda d, f: meet(d, f).defence.value
        ),
        f"{prefix}share": Quantity(
            f"the firer's share per mille {what}", lambda d, f: rounds.share(d, meet(d, f))[0]
        ),
    }


FIGURES = {
    **_parts("", "when the first attacker meets the first defender, before shells", _race),
    **_parts("flak_", "in the round of flak", _flak),
    **_parts("shell_", "for the first gun's shells", _shell),
    "defence_through": Quantity(
        "the defence once the conditions up to this one are applied",
        _defence_through,
        ("condition",),
    ),
    "flak_hits": Quantity("the mean hits that one round of flak removes", _flak_hits),
    "shells": Quantity(
        "the shells that the support fires in a turn",
        lambda design, fight: sum(_shots(design, fight, gun.unit) for gun in fight.support),
    ),
    "shell_hits": Quantity("the mean number of those shells that hit", _shell_hits),
}
