"""Seeded sampling for fights past the solver's budget. All the trials are played side by side.

Misses are skipped, so the work grows with the kills and not with the shots. If no shot of a side
kills with more than its `best` chance, each shot is a *threat* with that chance, and the gap to the
next threat is geometric. A threat then kills with its own chance over the best.
"""

from collections import Counter

import numpy as np

from balance.combat.outcome import Ending
from balance.design.errors import TooLarge
from balance.engine.budget import Budget
from balance.engine.sampling import SEED, TRIALS
from balance.systems.d20 import order
from balance.systems.d20.battle import D20Battle, D20Stack
from balance.systems.d20.order import Array

# Fewer trials would be hardly quicker, as they are played side by side.
_PILOT = TRIALS // 50
# Work is counted in threats of one trial. A step costs as much as `_STEP` more, however few fire.
WORK, MOST_WORK = 8_000_000, 30_000_000
_STEP = 600
_NEVER = 2**40
_MOST_CELLS = 20_000_000
_REFUSAL = "This fight is too large even to sample. Try less strength, or limit its turns."


class _SampledStack:
    """One stack in every trial. `men` lists each living man's unit, so a target is one look-up."""

    def __init__(self, stack: D20Stack, battle: D20Battle, trials: int) -> None:
        self.stack, self.battle = stack, battle
        self.kind_of, self.start = np.array(stack.kind_of), np.array(stack.start)
        self.rates = np.array([kind.rate for kind in stack.kinds])
        self.morales = np.array([kind.morale for kind in stack.kinds])
        self.bonuses = np.array([kind.initiative for kind in stack.kinds])
        faces = np.array([kind.shots for kind in stack.kinds])
        hits, kills, self.passes = np.moveaxis(faces / battle.die, -1, 0)
        self.kills = hits * kills
        units = np.arange(len(stack.start), dtype=np.int16)
        self.men = np.tile(units.repeat(stack.start), (trials, 1))
        self.strengths = np.tile(self.start, (trials, 1))
        self.by_kind = np.tile(np.bincount(self.kind_of, self.start).astype(int), (trials, 1))
        self.living = np.full(trials, self.start.sum())
        self.morale = np.full(trials, self.morales[self.kind_of].sum())
        self.volleys, self.shots = self.by_kind * self.rates, self.by_kind @ self.rates
        self.best = np.zeros(trials)
        # The place of the next threat among this turn's shots.
        self.threat = np.full(trials, _NEVER)

    def take_aim(self, enemy: "_SampledStack", trials: Array) -> None:
        """Find the best chance to kill among the kinds still standing."""
        pairs = (self.by_kind[trials, :, None] > 0) & (enemy.by_kind[trials, None, :] > 0)
        self.best[trials] = np.where(pairs, self.kills, 0).max(axis=(1, 2), initial=0)

    def begin_turn(self, trials: Array, dice: np.random.Generator) -> Array:
        """Draw the first threat, and tell how many whole turns pass before it."""
        self.volleys[trials] = self.by_kind[trials] * self.rates
        self.shots[trials] = self.by_kind[trials] @ self.rates
        armed = self.best[trials] > 0
        self.threat[trials] = _NEVER
        self.threat[trials[armed]] = dice.geometric(self.best[trials[armed]]) - 1
        return np.where(armed, self.threat[trials] // np.maximum(self.shots[trials], 1), _NEVER)

    def initiative(self, trials: Array) -> Array:
        sign = 1 if self.battle.best_leads else -1
        bonuses = np.where(self.by_kind[trials] > 0, sign * self.bonuses, -(10**9))
        return np.asarray(sign * bonuses.max(axis=1))

    def lose(self, trials: Array, man: Array, unit: Array) -> None:
        kind = self.kind_of[unit]
        self.living[trials] -= 1
        self.men[trials, man] = self.men[trials, self.living[trials]]
        self.strengths[trials, unit] -= 1
        self.by_kind[trials, kind] -= 1
        if self.battle.only_living_fire:
            self.volleys[trials, kind] -= self.rates[kind]
            self.shots[trials] -= self.rates[kind]
        leaves = self.morales[kind] - (0 if self.battle.losses_count else self.start[unit])
        self.morale[trials] -= 1 + np.where(self.strengths[trials, unit] == 0, leaves, 0)
        self.living[trials[self.morale[trials] < 0]] = 0

    def survivors(self) -> list[tuple[int, ...]]:
        left = np.where(self.living[:, None] > 0, self.strengths, 0)
        for group in self.stack.twins():
            left[:, group] = -np.sort(-left[:, group], axis=1)
        return list(map(tuple, left.tolist()))


class _Trials:
    def __init__(self, battle: D20Battle, trials: int, allowance: float) -> None:
        self.battle, self.trials, self.budget = battle, trials, Budget(allowance, refusal=_REFUSAL)
        self.sides = [_SampledStack(stack, battle, trials) for stack in battle.stacks]
        self.dice = np.random.default_rng(SEED)
        self.turn, self.rolls = np.zeros(trials, int), np.zeros((2, trials), int)
        self.kinds_left = np.zeros(trials, int)
        self.steps, self.fired = 0, 0.0
        self.shot_price = 1 + sum(len(stack.kinds) for stack in battle.stacks) / 20

    def play(self) -> Counter[Ending]:
        (first, second), going = self.sides, np.arange(self.trials)
        self._roll(going)
        while going.size:
            attack, defend = (side.threat[going] < side.shots[going] for side in self.sides)
            between_turns = going[~(attack | defend)]
            shot = np.where(attack, first.threat[going], 0)
            own, other = self.rolls[:, going]
            replies = order.replies_before(self.battle.initiative, own, other, shot)
            attack &= (replies <= second.threat[going]) | ~defend
            self._fire(first, second, going[attack])
            self._fire(second, first, going[defend & ~attack])
            going = np.concatenate([going[attack | defend], self._next_turn(between_turns)])
            going = np.sort(going[(first.living[going] > 0) & (second.living[going] > 0)])
        return Counter(map(Ending, first.survivors(), second.survivors()))

    def _next_turn(self, trials: Array) -> Array:
        """Move on to the next turn that holds a threat, and tell which trials have one."""
        if not trials.size:
            return trials
        self._spend(trials.size)
        first, second = self.sides
        kinds = sum((side.by_kind[trials] > 0).sum(axis=1) for side in self.sides)
        if (changed := trials[kinds != self.kinds_left[trials]]).size:
            self._spend(changed.size * first.kills.size / 1000)
            first.take_aim(second, changed)
            second.take_aim(first, changed)
            self.kinds_left[trials] = kinds
        quiet = np.minimum(*(side.begin_turn(trials, self.dice) for side in self.sides))
        self.turn[trials] += quiet + 1
        goes_on = self.turn[trials] <= (self.battle.turns or _NEVER)
        trials, quiet = trials[goes_on], quiet[goes_on]
        for side in self.sides:
            side.threat[trials] -= np.where(side.best[trials] > 0, quiet * side.shots[trials], 0)
        if self.battle.rolls_each_turn:
            self._roll(trials)
        return trials

    def _roll(self, trials: Array) -> None:
        rules, rolls = self.battle.initiative, self.rolls
        while trials.size:
            for roll, side in zip(rolls, self.sides, strict=True):
                thrown = self.dice.integers(1, rules.die + 1, trials.size)
                roll[trials] = side.initiative(trials) + thrown
            trials = trials[(rolls[0, trials] == rolls[1, trials]) & (rules.tie == "reroll")]

    def _fire(self, own: _SampledStack, enemy: _SampledStack, trials: Array) -> None:
        if not trials.size:
            return
        kind, best = np.zeros(trials.size, int), own.best[trials]
        if len(own.rates) > 1:
            in_order = self.battle.fires_in_order
            place = own.threat[trials] if in_order else self.dice.integers(own.shots[trials])
            kind = (own.volleys[trials].cumsum(axis=1) <= place[:, None]).sum(axis=1)
        own.threat[trials] += self.dice.geometric(best)
        free = False
        while trials.size:
            self._spend(trials.size)
            aim, blow = self.dice.random((2, trials.size))
            man = (aim * enemy.living[trials]).astype(int)
            unit = enemy.men[trials, man]
            kills = own.kills[kind, enemy.kind_of[unit]] / (1 if free else best)
            dead, passes = blow < kills, blow < kills * own.passes[kind, enemy.kind_of[unit]]
            enemy.lose(trials[dead], man[dead], unit[dead])
            passes &= (enemy.living[trials] > 0) & (self.battle.chains or not free)
            trials, kind, free = trials[passes], kind[passes], True

    def _spend(self, threats: float) -> None:
        self.steps += 1
        self.fired += threats * self.shot_price
        self.budget.charge(_STEP + threats * self.shot_price)


def _fewest_steps(battle: D20Battle) -> float:
    """A rough floor under the length of the fight, so that a hopeless one is refused at once."""
    steps = []
    for own, enemy in (battle.stacks, battle.stacks[::-1]):
        if not own.harmless:
            morale = sum(enemy.kinds[kind].morale for kind in enemy.kind_of)
            best = max(shot.hits * shot.kills for kind in own.kinds for shot in kind.shots)
            threats = (battle.turns or np.inf) * own.most_shots * best / battle.die**2
            steps.append(min(sum(enemy.start), morale + 1, threats))
    return min(steps, default=0)


def sampled(battle: D20Battle) -> Counter[Ending]:
    """As many trials as the budget allows: a small run first measures what one costs."""
    men = sum(sum(stack.start) + 4 * len(stack.start) for stack in battle.stacks)
    room = _MOST_CELLS // men
    if room < _PILOT or _fewest_steps(battle) * _STEP > MOST_WORK:
        raise TooLarge(_REFUSAL)
    pilot = _Trials(battle, _PILOT, MOST_WORK)
    seen = pilot.play()
    spare = WORK - 2 * pilot.steps * _STEP
    trials = min(TRIALS, room, int(spare / max(pilot.fired, 1) * _PILOT)) // 100 * 100
    if trials < 2 * _PILOT:
        return seen
    try:
        return _Trials(battle, trials, 2 * WORK).play()
    except TooLarge:
        return seen
