"""Turns values and a fight into a battle. Every read and every floor happens on the way here."""

from balance.combat.fight import Fight, Fighter, starting_hits
from balance.combat.outcome import Stage, Step
from balance.design.design import Design
from balance.design.errors import NoAnswer, TooLarge
from balance.design.numbers import plural
from balance.systems.race import engagement, rounds
from balance.systems.race.battle import Battle, Duel, Salvo
from balance.systems.race.strengths import SUPPRESSED, has

MAX_PAIRINGS = 10_000


def muster(design: Design, fight: Fight) -> tuple[Battle, tuple[Stage, ...]]:
    """The battle and its working, in the order that things happen."""
    attackers, defenders = _types(fight.attackers), _types(fight.defenders)
    guns = _types(fight.support)
    if (len(attackers) + len(guns)) * len(defenders) > MAX_PAIRINGS:
        raise TooLarge("This fight mixes too many types of unit. Try fewer.")
    _refuse_illegal(design, attackers, defenders, guns)
    working: list[Stage] = []
    salvos = {d: _salvos(design, fight, d, working) for d in defenders}
    duels = {
        (a, d): _duel(design, a, d, fight.when, bool(salvos[d]), working)
        for a in attackers
        for d in defenders
    }
    rows = {a: tuple(duels[a, d.unit] for d in fight.defenders) for a in attackers}
    fought = [duel for duel in duels.values() if duel]
    runs_compete = len(fight.attackers) > 1 and any(duel.limit for duel in fought)
    ambush_repeats = len(fight.defenders) > 1 and any(duel.ambush for duel in fought)
    battle = Battle(
        attackers=tuple(starting_hits(design, one) for one in fight.attackers),
        defenders=tuple(starting_hits(design, one) for one in fight.defenders),
        duels=tuple(rows[one.unit] for one in fight.attackers),
        salvos=tuple(salvos[one.unit] for one in fight.defenders),
        expendable=frozenset(
            index
            for index, one in enumerate(fight.attackers)
            if has(design, one.unit, "expendable")
        ),
        turns=fight.turns or 1,
        run_order=design["rulings.runOrder"] if runs_compete else "given",
        ambush_once=ambush_repeats and design["rulings.ambush"] == "once-a-turn",
    )
    return battle, (*working, _line_up(design, fight, battle))


def _types(side: tuple[Fighter, ...]) -> list[str]:
    return list({one.unit: None for one in side})


def _refuse_illegal(
    design: Design, attackers: list[str], defenders: list[str], guns: list[str]
) -> None:
    """Every attacker needs a target, every defender an attacker, and every gun something to hit."""
    grid = [[engagement.refusal(design, a, d) for d in defenders] for a in attackers]
    for reasons in (*grid, *zip(*grid, strict=True)):
        if all(reasons):
            raise NoAnswer(reasons[0])
    for gun in guns:
        if not design[f"{gun}.bombardShots"]:
            raise NoAnswer(f"{design.name(gun)} cannot give support: {gun}.bombardShots is 0.")
        if all(design[f"{unit}.domain"] != "land" for unit in defenders):
            raise NoAnswer(f"{design.name(gun)} can bombard only land units (US-600).")


def _suppressing(when: tuple[str, ...]) -> tuple[str, ...]:
    return when if SUPPRESSED in when else (*when, SUPPRESSED)


def _salvos(design: Design, fight: Fight, target: str, working: list[Stage]) -> tuple[Salvo, ...]:
    if not fight.support or design[f"{target}.domain"] != "land":
        return ()
    salvos = {}
    for gun in _types(fight.support):
        title = f"Shells: {design.name(gun)} at {design.name(target)}"
        shots = design[f"{gun}.bombardShots"] * rounds.siege(design, gun, fight.when, "shots")
        factor = rounds.siege(design, gun, fight.when, "damage")
        shell, steps = rounds.play(design, rounds.shell(design, gun, target, fight.when))
        guns = sum(one.unit == gun for one in fight.support)
        fired = f"shells a turn from {plural(guns, 'gun')}; a hit suppresses, but never kills"
        steps += (Step(fired, guns * shots, (f"{gun}.bombardShots",)),)
        if factor > 1:
            steps += (Step("siege multiplies each hit by", factor, ("combat.siege",)),)
        working.append(Stage(title, steps))
        later = shell
        if design["rulings.suppression"] == "at-once":
            exchange = rounds.shell(design, gun, target, _suppressing(fight.when))
            later, steps = rounds.play(design, exchange)
            working.append(Stage(f"{title}, once a shell has hit", steps))
        salvos[gun] = Salvo(shots, *(r._replace(dealt=r.dealt * factor) for r in (shell, later)))
    return tuple(salvos[one.unit] for one in fight.support)


def _duel(
    design: Design, a: str, d: str, when: tuple[str, ...], shelled: bool, working: list[Stage]
) -> Duel | None:
    title = f"{design.name(a)} attacks {design.name(d)}"
    if reason := engagement.refusal(design, a, d):
        working.append(Stage(title, (Step(f"{reason} It takes the next target."),)))
        return None
    flak = None
    if engagement.fires_flak(design, a, d):
        flak, steps = rounds.play(design, rounds.flak(design, a, d))
        working.append(Stage(f"Flak: {design.name(d)} fires once at {design.name(a)}", steps))
    overflown = engagement.overflown(design, a, d)
    answered = not (overflown and design["rulings.highAltitude"] == "untouchable")
    race, steps = rounds.play(design, rounds.race(design, a, d, when), answered=answered)
    duel = Duel(
        race,
        flak=flak,
        ambush=engagement.ambushes(design, a, d, when),
        limit=engagement.round_limit(design, a, d),
    )
    steps += _terms(design, a, d, duel, overflown, answered)
    if shelled:
        exchange = rounds.race(design, a, d, _suppressing(when))
        suppressed, suppressed_steps = rounds.play(design, exchange, answered=answered)
        if suppressed != race:
            working.append(Stage(f"{title}, if no shell hits", steps))
            working.append(Stage(f"{title}, once suppressed", suppressed_steps))
            return duel._replace(suppressed=suppressed)
    working.append(Stage(title, steps))
    return duel


def _terms(
    design: Design, a: str, d: str, duel: Duel, overflown: bool, answered: bool
) -> tuple[Step, ...]:
    """What sets this duel apart from a plain race."""
    steps = []
    if duel.ambush:
        steps.append(Step(f"ambush: {design.name(d)} cannot score in the first round"))
    if overflown:
        cannot = "fires no flak" if answered else "neither fires flak nor scores"
        steps.append(Step(f"high altitude: {design.name(d)} {cannot}", None, (f"{d}.flak",)))
    if duel.limit:
        steps.append(Step("rounds before it breaks off", duel.limit, (f"{a}.strikeRun",)))
    if has(design, a, "expendable"):
        steps.append(Step(f"{design.name(a)} is used up by its attack, whatever the result"))
    if has(design, a, "reactiveOnly"):
        steps.append(Step(f"{design.name(a)} only reacts: it cannot choose to start this fight"))
    return tuple(steps)


def _line_up(design: Design, fight: Fight, battle: Battle) -> Stage:
    steps = []
    sides = (("attacking", fight.attackers), ("defending", fight.defenders))
    for doing, side in sides:
        for one in dict.fromkeys(side):
            says = f"{design.name(one.unit)}, {doing}" + (", damaged" if one.hits else "")
            paths = () if one.hits else (f"{one.unit}.hits",)
            steps.append(Step(says, starting_hits(design, one), paths))
    if len(fight.attackers) + len(fight.defenders) > 2:
        order = "in the order given" if battle.run_order == "given" else f"{battle.run_order} first"
        steps.append(Step(f"units fight one at a time, {order}, and damage persists"))
    return Stage("Hits at the start", tuple(steps))
