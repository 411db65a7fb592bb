"""A battle's chances and mean losses in floats, without the joint distribution of its endings."""

from collections import defaultdict
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from balance.combat.fight import Fight
from balance.combat.outcome import SIDES
from balance.combat.system import Estimate
from balance.design.design import Design
from balance.design.errors import TooLarge
from balance.engine.budget import Budget
from balance.engine.luck import in_floats
from balance.systems.race import lattice
from balance.systems.race.battle import Duel, RaceBattle
from balance.systems.race.build import build_battle
from balance.systems.race.duel import BrokenOff, DuelEnd
from balance.systems.race.sequence import GUNS, NOBODY, Moment, State, Steps
from balance.systems.race.solve import live_solver

# In nanoseconds, roughly.
_A_BATTLE, _A_CELL, _A_ROUND, _A_TRANSITION = 800_000, 20, 100, 1_000
_MOST_WORK = 5 * 10**9


class Means(NamedTuple):
    """Each unit's mean hits lost, which are all of them if it is used up."""

    win: float
    loss: float
    attackers: list[float]
    defenders: list[float]


def estimate(design: Design, fight: Fight) -> Estimate | None:
    battle, budget = build_battle(design, fight), Budget(_MOST_WORK)
    try:
        found = means(battle, budget)
    except TooLarge:
        return None
    if found is None:
        return None
    lost = {
        side: [
            hits / design.values[f"{one.unit}.hits"] for one, hits in zip(units, mean, strict=True)
        ]
        for side, units, mean in (
            (SIDES[0], fight.attackers, found.attackers),
            (SIDES[1], fight.defenders, found.defenders),
        )
    }
    return Estimate(found.win, found.loss, _MOST_WORK - budget.left, lost)


def means(battle: RaceBattle, budget: Budget) -> Means | None:
    """None if an attacker can act twice, or the order of acting depends on damage."""
    budget.charge(_A_BATTLE)
    chain = Budget(budget.left / _A_TRANSITION)
    live = live_solver(battle, in_floats(chain), chain)
    steps = Steps(battle, lambda fought: float(fought.share), chain, live)
    if not battle.is_live and (found := _on_lattice(steps, budget)):
        return found
    if battle.turns > 1 or battle.run_order != "given":
        return None
    return _one_by_one(steps, budget)


def _on_lattice(steps: Steps, budget: Budget) -> Means | None:
    """Every pairing must be a plain race, in which a lost round costs a unit the same each time."""
    battle = steps.battle
    rows = {id(row): row for row in battle.duels}
    duels = {id(duel): duel for row in rows.values() for duel in row}.values()
    if battle.expendable or not all(duel and _is_plain(duel) for duel in duels):
        return None
    fights = {key: [duel for duel in row if duel] for key, row in rows.items()}
    taken = {key: {duel.race.taken for duel in row} for key, row in fights.items()}
    dealt = {tuple(duel.race.dealt for duel in row) for row in fights.values()}
    if len(dealt) > 1 or any(len(amounts) > 1 for amounts in taken.values()):
        return None
    attackers = lattice.Ranks(battle.attackers, tuple(min(taken[id(row)]) for row in battle.duels))
    defenders, first = lattice.Ranks(battle.defenders, dealt.pop()), battle.defenders[0]
    starts = {False: np.ones(1)}
    if any(battle.salvos):
        if (
            not battle.salvos[0]
            or defenders.damage[0] > 1
            or battle.bombard > 1
            or battle.turns > 1
        ):
            return None
        starts = {False: np.zeros(first), True: np.zeros(first)}
        for (left, suppressed), chance in steps.barrage(0, first).items():
            starts[suppressed][first - left] = chance
    lost, won = attackers.rounds, defenders.rounds
    one_race = len(duels) == len(starts) == 1
    budget.charge((sum(lost) + sum(won)) * _A_ROUND if one_race else sum(lost) * sum(won) * _A_CELL)
    wins, losses = np.zeros(sum(lost)), np.zeros(sum(won))
    for suppressed, head_start in starts.items():
        shares = {key: _shares(row, suppressed) for key, row in fights.items()}
        ends = lattice.walk([shares[id(row)] for row in battle.duels], lost, won, head_start)
        wins, losses = wins + ends[0], losses + ends[1]
    mass = wins.sum() + losses.sum()
    wins, losses = wins / mass, losses / mass
    win, loss = min(1.0, float(wins.sum())), min(1.0, float(losses.sum()))
    return Means(win, loss, attackers.hits_lost(wins, loss), defenders.hits_lost(losses, win))


def _is_plain(duel: Duel) -> bool:
    race, suppressed = duel.race, duel.suppressed or duel.race
    alike = (race.dealt, race.taken) == (suppressed.dealt, suppressed.taken)
    plain = lattice.is_plain(race) and lattice.is_plain(suppressed)
    return plain and alike and not (duel.flak or duel.ambush or duel.limit)


def _shares(row: list[Duel], suppressed: bool) -> tuple[float, ...]:
    known = {id(duel): duel.race.share for duel in row}
    floats = {key: float(share) for key, share in known.items()}
    shares = [floats[id(duel)] for duel in row]
    if suppressed and row[0].suppressed:
        shares[0] = float(row[0].suppressed.share)
    return tuple(shares)


# What the next attacker meets: the defenders' hits, which of them is suppressed, and whether any
# attacker before it has survived. A plain tuple, since millions are made.
_Front = tuple[tuple[int, ...], int, bool]


def _one_by_one(steps: Steps, budget: Budget) -> Means:
    """An attacker that has acted matters no more, so its hits are averaged out at once."""
    battle = steps.battle
    fronts, attackers = _shelled(steps), []
    for actor in range(len(battle.attackers)):
        fronts, lost = _acts(steps, actor, fronts, budget)
        attackers.append(lost)
    standing = np.array([hits for hits, _, _ in fronts])
    chances, held = np.array(list(fronts.values())), standing.any(axis=1)
    wiped_out = np.array([not anyone_left for _, _, anyone_left in fronts])
    defenders = chances @ (np.array(battle.defenders) - standing)
    win, loss = (
        min(1.0, float(chances[ends].sum())) for ends in (~held & ~wiped_out, held & wiped_out)
    )
    return Means(win, loss, attackers, defenders.tolist())


def _shelled(steps: Steps) -> dict[_Front, float]:
    fronts: dict[_Front, float] = defaultdict(float)
    moments: dict[State, float] = {steps.start: 1.0}
    while moments:
        later: dict[State, float] = defaultdict(float)
        for moment, chance in moments.items():
            assert isinstance(moment, Moment)
            if moment.waiting[0] != GUNS:
                fronts[moment.standing.defenders, moment.suppressed, False] += chance
                continue
            for after, weight in steps.step(moment):
                later[after] += chance * weight
        moments = later
    return fronts


def _acts(
    steps: Steps, actor: int, fronts: dict[_Front, float], budget: Budget
) -> tuple[dict[_Front, float], float]:
    """The fronts once an attacker has had its turn, and its mean hits lost."""
    battle = steps.battle
    full, used_up = battle.attackers[actor], actor in battle.expendable
    after: dict[_Front, float] = defaultdict(float)
    # By front, its own hits, and whether it has fought yet.
    acting = defaultdict(float, {(front, full, False): p for front, p in fronts.items()})
    lost = 0.0
    for target, duel in enumerate(battle.duels[actor]):
        if not duel:
            continue
        ends_from = cache(partial(_ends, steps, duel))
        for state in [state for state in acting if state[0][0][target]]:
            ((defenders, suppressed, anyone_left), own, fought), chance = state, acting.pop(state)
            revealed = fought and battle.ambush_once
            ends = ends_from(suppressed == target, revealed, own, defenders[target])
            budget.charge(len(ends) * _A_TRANSITION)
            ahead, behind = defenders[:target], defenders[target + 1 :]
            for end, weight in ends.items():
                left, other = end[0], end[1]
                standing = (*ahead, other, *behind)
                pinned = NOBODY if not other and suppressed == target else suppressed
                if other or duel.limit or not left or isinstance(end, BrokenOff):
                    lost += chance * weight * (full if used_up else full - left)
                    after[standing, pinned, anyone_left or left > 0] += chance * weight
                else:
                    acting[(standing, pinned, anyone_left), left, True] += chance * weight
    for ((defenders, suppressed, _), own, fought), chance in acting.items():
        lost += chance * (full if used_up and fought else full - own)
        after[defenders, suppressed, True] += chance
    return after, lost


def _ends(
    steps: Steps, duel: Duel, suppressed: bool, revealed: bool, own: int, other: int
) -> dict[DuelEnd, float]:
    return steps.duel(steps.as_met(duel, suppressed, revealed), (own, other))
