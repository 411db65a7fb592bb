"""From two strengths to a round: the share formula, the clamp and the damage formula."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from balance.combat.outcome import Step
from balance.design.arithmetic import Arithmetic
from balance.design.design import Design
from balance.design.errors import at, bad_input, quote
from balance.design.formula import parse
from balance.design.numbers import PER_MILLE, number
from balance.systems.race import strengths
from balance.systems.race.battle import LiveRound, Round
from balance.systems.race.formulas import DAMAGE, HP, SHARE, STATE, is_scripted, live_fields, varies
from balance.systems.race.strengths import Meeting, Strength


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


def field_of(design: Design, one: Strength, name: str) -> Any:
    """A unit's stat, its hp or one of its state variables."""
    if name == HP:
        return one.now[0] if one.now else design[f"{one.unit}.hits"]
    if f"{STATE}.{name}" not in design:
        return design[f"{one.unit}.{name}"]
    fresh, place = design[f"{STATE}.{name}"], live_fields(design).index(name)
    return one.now[place] if place < len(one.now) else fresh


def _hits_left(exchange: Meeting) -> str:
    """For the place of a fault, which may arise only at some hits."""
    known = [one for one in (exchange.attack, exchange.defence) if one.now]
    return "".join(f", {one.unit} on {one.now[0]} hp" for one in known)


def share_names(design: Design, exchange: Meeting, a: Any, d: Any) -> Callable[[str], Any]:
    """What the share formula can see: A, D, and fields as `attacker.x` or `defender.x`."""
    units = {"attacker": exchange.attack, "defender": exchange.defence}

    def look_up(name: str) -> Any:
        who, dot, stat = name.partition(".")
        return field_of(design, units[who], stat) if dot else {"A": a, "D": d}[name]

    return look_up


def share(design: Design, exchange: Meeting) -> tuple[Fraction, bool, tuple[Step, ...]]:
    """The firer's share per mille, whether it had to be rounded, and the working."""
    a, d, arithmetic = exchange.attack.value, exchange.defence.value, Arithmetic()
    with at(f"{SHARE} (A = {a}, D = {d}{_hits_left(exchange)})"):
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


def damage(design: Design, exchange: Meeting, *, reply: bool = False) -> int:
    """The hits that the firer removes when it wins a round; or with `reply`, that it loses."""
    text = design[DAMAGE]
    if text.isascii() and text.isdigit():
        return int(text)
    _, attack, defence = exchange
    winner, loser = (defence, attack) if reply else (attack, defence)
    own = {"own": winner.value, "other": loser.value}
    units = {"": winner, "attacker": attack, "defender": defence, "target": loser}

    def look_up(name: str) -> Any:
        who, _, stat = name.rpartition(".")
        return own[name] if name in own else field_of(design, units[who], stat)

    with at(f"{DAMAGE} ({winner.unit} against {loser.unit}{_hits_left(exchange)})"):
        hits = Arithmetic().number(parse(text).value(look_up))
        if hits < 0 or hits.denominator != 1:
            cause = f"{quote(text)} gives {number(hits)} hits"
            raise bad_input("", cause, "Make it a whole number from 0, with floor() or max().")
    return int(hits)


def play(
    design: Design,
    exchange: Meeting,
    *,
    answered: bool = False,
    when: tuple[str, ...] = (),
    factor: int = 1,
) -> tuple[Round, tuple[Step, ...]]:
    """The round and its working. Unless it is `answered`, a miss costs the firer nothing."""
    kind, attack, defence = exchange
    is_played = kind == "race" and is_scripted(design)
    permille, rounded, share_steps = share(design, exchange)
    dealt = damage(design, exchange)
    # A script sees `takes` even while harm to the attacker is dropped.
    taken = damage(design, exchange, reply=True) if answered or is_played else 0
    steps = [*attack.steps, *defence.steps, *share_steps]
    for side, hits, shown in ((attack, dealt, True), (defence, taken, answered)):
        if shown and hits != 1:
            steps.append(Step(f"hits that {design.name(side.unit)} removes", hits, (DAMAGE,)))
    live, changes = None, varies(design)
    if changes or is_played:
        live = LiveRound(design, exchange, when, answered, changes, factor)
    chance = Fraction(permille.numerator, permille.denominator * PER_MILLE)
    fought = Round(kind, attack.value, defence.value, chance, dealt * factor, taken, rounded, live)
    return fought, tuple(steps)


def now(fought: Round, firer: tuple[Any, ...], target: tuple[Any, ...]) -> Round:
    """A round's figures, given each unit's hp and then any state variables."""
    live = fought.live
    if not live or not live.varies:
        return fought
    if (firer, target) not in live.known:
        meeting = live.meeting.at(firer, target)
        found, _ = play(live.design, meeting, answered=live.answered, factor=live.factor)
        live.known[firer, target] = found._replace(live=None)
    return live.known[firer, target]
