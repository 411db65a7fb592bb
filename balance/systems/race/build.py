"""Turns values and a fight into a battle. Every read and every floor happens on the way here."""

from collections import Counter

from balance.combat.fight import Fight, Fighter, starting_hits
from balance.design.design import Design
from balance.design.errors import NoAnswer, TooLarge
from balance.systems.race import engagement, rounds
from balance.systems.race.battle import Duel, RaceBattle, Shellfire
from balance.systems.race.formulas import is_live, is_scripted, varies
from balance.systems.race.strengths import SUPPRESSED, damaged, has
from balance.systems.race.working import Working

MAX_PAIRINGS = 10_000


def build_battle(design: Design, fight: Fight, working: Working | None = None) -> RaceBattle:
    working = working or Working(design, fight)
    attackers, defenders = _first_of_each(fight.attackers), _first_of_each(fight.defenders)
    guns = list(_first_of_each(fight.support))
    if (len(attackers) + len(guns)) * len(defenders) > MAX_PAIRINGS:
        raise TooLarge("This fight mixes too many types of unit. Try fewer.")
    _refuse_illegal(design, list(attackers), list(defenders), guns)
    salvos = {d: _salvos(design, fight, defenders[d], working) for d in defenders}
    duels = {
        (a, d): _duel(design, attackers[a], defenders[d], fight.when, bool(salvos[d]), working)
        for a in attackers
        for d in defenders
    }
    rows = {a: tuple(duels[a, d.unit] for d in fight.defenders) for a in attackers}
    fought = [duel for duel in duels.values() if duel]
    runs_compete = len(fight.attackers) > 1 and any(duel.limit for duel in fought)
    ambush_repeats = len(fight.defenders) > 1 and any(duel.ambush for duel in fought)
    battle = RaceBattle(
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
        bombard=fight.bombard,
        is_live=is_live(design),
    )
    working.line_up(battle)
    return battle


def _first_of_each(side: tuple[Fighter, ...]) -> dict[str, Fighter]:
    """The first unit of each type, whose hits the working starts from."""
    firsts: dict[str, Fighter] = {}
    for one in side:
        firsts.setdefault(one.unit, one)
    return firsts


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
            raise NoAnswer(f"{design.name(gun)} can bombard only land units.")


def _suppressing(when: tuple[str, ...]) -> tuple[str, ...]:
    return when if SUPPRESSED in when else (*when, SUPPRESSED)


def _salvos(design: Design, fight: Fight, aim: Fighter, working: Working) -> tuple[Shellfire, ...]:
    target = aim.unit
    if not fight.support or design[f"{target}.domain"] != "land":
        return ()
    # Guns of one type differ only if a formula reads their hp.
    guns = fight.support if varies(design) else [Fighter(one.unit) for one in fight.support]
    salvos = {}
    for one, count in Counter(guns).items():
        gun, hits = one.unit, (damaged(one), damaged(aim))
        shots = design[f"{gun}.bombardShots"] * rounds.siege(design, gun, fight.when, "shots")
        factor = rounds.siege(design, gun, fight.when, "damage")
        exchange = rounds.shell(design, gun, target, fight.when).at(*hits)
        shell, steps = rounds.play(design, exchange, factor=factor)
        working.shells(gun, target, steps, count, shots, factor)
        later = shell
        if design["rulings.suppression"] == "at-once":
            exchange = rounds.shell(design, gun, target, _suppressing(fight.when)).at(*hits)
            later, steps = rounds.play(design, exchange, factor=factor)
            working.later_shells(gun, target, steps)
        salvos[one] = Shellfire(shots, shell, later)
    return tuple(salvos[one] for one in guns)


def _duel(
    design: Design,
    attacker: Fighter,
    defender: Fighter,
    when: tuple[str, ...],
    shelled: bool,
    working: Working,
) -> Duel | None:
    a, d, ours, theirs = attacker.unit, defender.unit, damaged(attacker), damaged(defender)
    if reason := engagement.refusal(design, a, d):
        working.refusal(a, d, reason)
        return None
    flak = None
    if engagement.fires_flak(design, a, d):
        flak, steps = rounds.play(design, rounds.flak(design, a, d).at(theirs, ours))
        working.flak(a, d, steps)
    overflown = engagement.overflown(design, a, d)
    answered = not (overflown and design["rulings.highAltitude"] == "untouchable")
    exchange = rounds.race(design, a, d, when).at(ours, theirs)
    race, steps = rounds.play(design, exchange, answered=answered, when=when)
    duel = Duel(
        race,
        flak=flak,
        ambush=engagement.ambushes(design, a, d, when),
        limit=engagement.round_limit(design, a, d),
    )
    steps += working.terms(a, d, duel, overflown=overflown, answered=answered)
    if shelled:
        when = _suppressing(when)
        exchange = rounds.race(design, a, d, when).at(ours, theirs)
        suppressed, suppressed_steps = rounds.play(design, exchange, answered=answered, when=when)
        # A script may ask whether the defender is suppressed, even where no strength changes.
        if suppressed._replace(live=None) != race._replace(live=None) or is_scripted(design):
            working.duel(a, d, steps, suppressed_steps)
            return duel._replace(suppressed=suppressed)
    working.duel(a, d, steps)
    return duel
