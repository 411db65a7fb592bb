"""Seeded sampling for fights past the solver's budget. All the trials are played side by side."""

from collections import Counter

import numpy as np

from balance.core.errors import TooLarge
from balance.core.outcome import Ending, Outcome
from balance.systems.d20 import order
from balance.systems.d20.battle import Battle, Stack
from balance.systems.d20.order import Array

SEED = 1
TRIALS = 10_000
LEAST_TRIALS = 200
# Work is counted in shots of one trial. A step costs as much as `_STEP` more, however few fire.
WORK = 12_000_000
_STEP = 600
_MOST_CELLS = 20_000_000
_REFUSAL = "This fight is too large even to sample. Try less strength, or limit its turns."


class _Side:
    """One stack in every trial. `men` lists each living man's unit, so a target is one look-up."""

    def __init__(self, stack: Stack, battle: Battle, trials: int) -> None:
        self.stack, self.battle = stack, battle
        self.kind_of, self.start = np.array(stack.kind_of), np.array(stack.start)
        self.rates, self.morales, self.bonuses = (
            np.array(column) for column in list(zip(*stack.kinds, strict=True))[:3]
        )
        shots = np.array([kind.shots for kind in stack.kinds]) / battle.die
        self.kills, self.passes = shots[..., 0] * shots[..., 1], shots[..., 2]
        units = np.arange(len(stack.start), dtype=np.int16)
        self.men = np.tile(units.repeat(stack.start), (trials, 1))
        self.strengths = np.tile(self.start, (trials, 1))
        self.by_kind = np.tile(np.bincount(self.kind_of, self.start).astype(int), (trials, 1))
        self.living = np.full(trials, self.start.sum())
        self.morale = np.full(trials, self.morales[self.kind_of].sum())
        self.volleys, self.shots = self.by_kind * self.rates, self.by_kind @ self.rates

    def begin_turn(self, trials: Array) -> None:
        self.volleys[trials] = self.by_kind[trials] * self.rates
        self.shots[trials] = self.by_kind[trials] @ self.rates

    def initiative(self, trials: Array) -> Array:
        sign = 1 if self.battle.best_leads else -1
        bonuses = np.where(self.by_kind[trials] > 0, sign * self.bonuses, -(10**9))
        return np.asarray(sign * bonuses.max(axis=1))

    def can_hurt(self, enemy: "_Side", trials: Array) -> Array:
        threatened = (self.by_kind[trials] @ self.kills) > 0
        return np.asarray((threatened & (enemy.by_kind[trials] > 0)).any(axis=1))

    def lose(self, trials: Array, man: Array, unit: Array) -> None:
        kind = self.kind_of[unit]
        self.living[trials] -= 1
        self.men[trials, man] = self.men[trials, self.living[trials]]
        self.strengths[trials, unit] -= 1
        self.by_kind[trials, kind] -= 1
        if self.battle.only_living_fire:
            self.volleys[trials, kind] -= self.rates[kind]
            self.shots[trials] -= self.rates[kind]
        leaves = self.morales[kind] - self.start[unit] * (not self.battle.losses_count)
        self.morale[trials] -= 1 + leaves * (self.strengths[trials, unit] == 0)
        self.living[trials[self.morale[trials] < 0]] = 0

    def survivors(self) -> list[tuple[int, ...]]:
        left = self.strengths * (self.living > 0)[:, None]
        for group in self.stack.twins():
            left[:, group] = -np.sort(-left[:, group], axis=1)
        return list(map(tuple, left.tolist()))


class _Run:
    def __init__(self, battle: Battle, trials: int, allowance: float) -> None:
        self.battle, self.trials, self.allowance = battle, trials, allowance
        self.sides = [_Side(stack, battle, trials) for stack in battle.stacks]
        self.dice = np.random.default_rng(SEED)
        self.steps, self.fired = 0, 0.0
        self.shot_price = 1 + sum(len(stack.kinds) for stack in battle.stacks) / 20

    def play(self) -> Outcome:
        battle, (first, second), going = self.battle, self.sides, np.arange(self.trials)
        rolls, turn = np.zeros((2, self.trials), int), 0
        while turn != battle.turns:
            going = going[(first.living[going] > 0) & (second.living[going] > 0)]
            going = going[first.can_hurt(second, going) | second.can_hurt(first, going)]
            if not going.size:
                break
            if battle.rolls_each_turn or not turn:
                self._roll(rolls, going)
            self._turn(going, rolls)
            turn += 1
        counts = Counter(map(Ending, first.survivors(), second.survivors()))
        weights = {ending: count / self.trials for ending, count in counts.items()}
        start = Ending(battle.attackers.start, battle.defenders.start)
        return Outcome(start, weights, "sampled", self.trials, SEED)

    def _roll(self, rolls: Array, trials: Array) -> None:
        rules = self.battle.initiative
        while trials.size:
            for roll, side in zip(rolls, self.sides, strict=True):
                thrown = self.dice.integers(1, rules.die + 1, trials.size)
                roll[trials] = side.initiative(trials) + thrown
            trials = trials[(rolls[0, trials] == rolls[1, trials]) & (rules.tie == "reroll")]

    def _turn(self, trials: Array, rolls: Array) -> None:
        (first, second), fired = self.sides, np.zeros((2, self.trials), int)
        rules = self.battle.initiative
        for side in self.sides:
            side.begin_turn(trials)
        self._spend(trials)
        while trials.size:
            i, j = fired[0, trials], fired[1, trials]
            stand = (first.living[trials] > 0) & (second.living[trials] > 0)
            attack, defend = stand & (i < first.shots[trials]), stand & (j < second.shots[trials])
            due = order.replies_before(rules, rolls[0, trials], rolls[1, trials], i) <= j
            attack &= due | ~defend
            for index, firing in enumerate((trials[attack], trials[defend & ~attack])):
                self._fire(self.sides[index], self.sides[1 - index], firing, fired[index, firing])
                fired[index, firing] += 1
            trials = trials[attack | defend]

    def _fire(self, own: _Side, enemy: _Side, trials: Array, shot: Array) -> None:
        if not trials.size:
            return
        kind = np.zeros(trials.size, int)
        if len(own.rates) > 1:
            place = shot if self.battle.fires_in_order else self.dice.integers(own.shots[trials])
            kind = (own.volleys[trials].cumsum(axis=1) <= place[:, None]).sum(axis=1)
        may_pass = True
        while trials.size:
            self._spend(trials)
            aim, blow = self.dice.random((2, trials.size))
            man = (aim * enemy.living[trials]).astype(int)
            unit = enemy.men[trials, man]
            kills = own.kills[kind, enemy.kind_of[unit]]
            dead = blow < kills
            passes = blow < kills * own.passes[kind, enemy.kind_of[unit]] * may_pass
            enemy.lose(trials[dead], man[dead], unit[dead])
            passes &= enemy.living[trials] > 0
            trials, kind, may_pass = trials[passes], kind[passes], self.battle.chains

    def _spend(self, trials: Array) -> None:
        self.steps += 1
        self.fired += trials.size * self.shot_price
        if self.steps * _STEP + self.fired > self.allowance:
            raise TooLarge(_REFUSAL)


def _fewest_steps(battle: Battle) -> float:
    """A rough floor under the length of the fight, so that a hopeless one is refused at once."""
    steps = []
    for own, enemy in (battle.stacks, battle.stacks[::-1]):
        if not own.harmless:
            best = max(shot.hits * shot.kills for kind in own.kinds for shot in kind.shots)
            morale = sum(enemy.kinds[kind].morale for kind in enemy.kind_of)
            steps.append(min(sum(enemy.start), morale + 1) / 2 * battle.die**2 / best)
    shots = max(stack.most_shots for stack in battle.stacks)
    return min(min(steps, default=0), battle.turns * shots if battle.turns else np.inf)


def sample(battle: Battle) -> Outcome:
    """As many trials as the budget allows: a small run first measures what one costs."""
    men = sum(sum(stack.start) + 4 * len(stack.start) for stack in battle.stacks)
    room = _MOST_CELLS // men
    if room < LEAST_TRIALS or _fewest_steps(battle) * _STEP > WORK:
        raise TooLarge(_REFUSAL)
    pilot = _Run(battle, LEAST_TRIALS, WORK)
    outcome = pilot.play()
    spare = WORK - 2 * pilot.steps * _STEP
    trials = min(TRIALS, room, int(spare / max(pilot.fired, 1) * LEAST_TRIALS)) // 100 * 100
    if trials < 2 * LEAST_TRIALS:
        return outcome
    try:
        return _Run(battle, trials, 2 * WORK).play()
    except TooLarge:
        return outcome
