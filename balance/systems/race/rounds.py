"""From two strengths to a round: the share formula, the clamp and the damage formula."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from balance.combat.outcome import Step
from balance.design.arithmetic import Arithmetic
from balance.design.design import Design
from balance.design.errors import at, bad_input, quote
from balance.design.formula import parse, unknown_name
from balance.design.numbers import PER_MILLE, number
from balance.systems.race import strengths
from balance.systems.race.battle import Fire, Round
from balance.systems.race.strengths import Strength

SHARE, DAMAGE = "combat.share", "combat.damage"


class Meeting(NamedTuple):
    """Two strengths about to meet: who fires, and at what."""

    kind: Fire
    attack: Strength
    defence: Strength


def attack_path(design: Design, attacker: str, defender: str) -> str:
    return f"{attacker}.atk{design[f'{defender}.domain'].title()}"


def race(design: Design, attacker: str, defender: str, when: tuple[str, ...]) -> Meeting:
    attack = strengths.attack(design, attack_path(design, attacker, defender), defender, when)
    suppressed = strengths.SUPPRESSED in when
    return Meeting("race", attack, strengths.defence(design, defender, when, suppressed=suppressed))


def flak(design: Design, attacker: str, defender: str) -> Meeting:
    fire, target = f"{defender}.flak", f"{attacker}.def"
    return Meeting("flak", strengths.base(design, fire), strengths.base(design, target))


def shell(design: Design, gun: str, defender: str, when: tuple[str, ...]) -> Meeting:
    attack = strengths.base(design, f"{gun}.atkLand")
    if siege(design, gun, when, "attack") > 1:
        factor = design["combat.siege"] * PER_MILLE
        attack = attack.times(factor, "siege", "combat.siege", "rulings.siege")
    suppressed = strengths.SUPPRESSED in when
    defence = strengths.defence(design, defender, when, suppressed=suppressed, shelled=True)
    return Meeting("shell", attack, defence)


def siege(design: Design, gun: str, when: tuple[str, ...], part: str) -> int:
    """The factor that siege puts on a gun's "attack", "shots" or "damage"."""
    applies = strengths.besieges(design, gun, when) and design["rulings.siege"] == part
    return int(design["combat.siege"]) if applies else 1


def share_names(design: Design, exchange: Meeting, a: Any, d: Any) -> Callable[[str], Any]:
    """What the share formula can see: A, D, and stats as `attacker.x` or `defender.x`."""
    units = {"attacker": exchange.attack.unit, "defender": exchange.defence.unit}

    def look_up(name: str) -> Any:
        who, dot, stat = name.partition(".")
        return design[f"{units[who]}.{stat}"] if dot else {"A": a, "D": d}[name]

    return look_up


def share(design: Design, exchange: Meeting) -> tuple[Fraction, bool, tuple[Step, ...]]:
    """The firer's share per mille, whether it had to be rounded, and the working."""
    a, d, arithmetic = exchange.attack.value, exchange.defence.value, Arithmetic()
    with at(f"{SHARE} (A = {a}, D = {d})"):
        value = parse(design[SHARE]).value(share_names(design, exchange, a, d), arithmetic)
        raw = arithmetic.number(value)
    rounded = arithmetic.rounded and raw.denominator > 1
    raw = round(raw, 12) if rounded else raw
    low, high, exact = design["combat.low"], design["combat.high"], Fraction(raw)
    step = Step(f"share = {design[SHARE]}", exact, (SHARE,))
    if low <= raw <= high:
        return exact, rounded, (step,)
    clamped = Fraction(low if raw < low else high)
    clamp = Step(f"clamped to {low}–{high}", clamped, ("combat.low", "combat.high"))
    return clamped, False, (step, clamp)


def damage(design: Design, winner: Strength, loser: Strength) -> int:
    """The hits that the winner of a round removes."""
    text = design[DAMAGE]
    if text.isascii() and text.isdigit():
        return int(text)
    own: Mapping[str, int] = {"own": winner.value, "other": loser.value}

    def look_up(name: str) -> Any:
        return own[name] if name in own else design[f"{winner.unit}.{name}"]

    with at(f"{DAMAGE} ({winner.unit} against {loser.unit})"):
        hits = Arithmetic().number(parse(text).value(look_up))
        if hits < 0 or hits.denominator != 1:
            cause = f"{quote(text)} gives {number(hits)} hits"
            raise bad_input("", cause, "Make it a whole number from 0, with floor() or max().")
    return int(hits)


def play(
    design: Design, exchange: Meeting, *, answered: bool = False
) -> tuple[Round, tuple[Step, ...]]:
    """The round and its working. Unless it is `answered`, a miss costs the firer nothing."""
    kind, attack, defence = exchange
    permille, rounded, share_steps = share(design, exchange)
    dealt = damage(design, attack, defence)
    taken = damage(design, defence, attack) if answered else 0
    steps = [*attack.steps, *defence.steps, *share_steps]
    for side, hits, shown in ((attack, dealt, True), (defence, taken, answered)):
        if shown and hits != 1:
            steps.append(Step(f"hits that {design.name(side.unit)} removes", hits, (DAMAGE,)))
    chance = Fraction(permille.numerator, permille.denominator * PER_MILLE)
    return Round(kind, attack.value, defence.value, chance, dealt, taken, rounded), tuple(steps)


def check_formulas(design: Design) -> None:
    stats = list(design.schema.fields)
    sides = [f"{who}.{stat}" for who in ("attacker", "defender") for stat in stats]
    for path, strength_names, others in (
        (SHARE, ["A", "D"], sides),
        (DAMAGE, ["own", "other"], stats),
    ):
        formula, known = parse(design.values[path]), [*strength_names, *others]
        for name in (*formula.names(), *formula.paths()):
            if name not in known:
                raise unknown_name(name, known if len(name) > 2 else strength_names, path)
