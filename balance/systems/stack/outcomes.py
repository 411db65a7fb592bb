"""What an exchange of fire can lead to, in any kind of number or by rolling real dice."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

from balance.engine.chain import Branches
from balance.engine.luck import Luck
from balance.systems.stack.dice import Roll, aa_batch, aa_dice, aa_roll
from balance.systems.stack.fire import Barrage, Salvo, Volley
from balance.systems.stack.forces import Aim, ArmyStates, Force
from balance.systems.stack.rounds import Exchange, Rounds, State, SureStep

Spent = tuple[tuple[int, int], ...]


class Outcomes:
    """A battle as a chain. With `remember`, a salvo's effect on a force is worked out once."""

    def __init__(self, rounds: Rounds, luck: Luck, *, remember: bool = True) -> None:
        self.rounds, self.luck, self._remember = rounds, luck, remember
        self._effects: dict[tuple[Salvo, Force], dict[tuple[Force, Spent], Any]] = {}
        self.start = rounds.start

    def step(self, state: State) -> Branches[State]:
        _, attacker, defender = state
        if move := self.rounds.move(*state):
            for left, struck, chance in self.of(move, attacker, defender):
                self.rounds.charge(1)
                yield (move.then, left, struck), chance

    def of(
        self, move: Exchange | SureStep, attacker: Force, defender: Force
    ) -> Iterator[tuple[Force, Force, Any]]:
        """The attacker rolls first, so units that its own hits use up cannot take the enemy's."""
        if isinstance(move, SureStep):
            yield move.attacker, move.defender, self.luck.one
            return
        for (struck, spent), chance in self._effect(move.attack, 0, defender).items():
            answers = self._effect(move.defence, 1, self._spend(0, attacker, spent))
            for (left, used), other in answers.items():
                yield left, self._spend(1, struck, used) if used else struck, chance * other

    def _spend(self, side: int, force: Force, spent: Spent) -> Force:
        for kind, count in spent:
            own = self.rounds.sides[side]
            force = own.strike(force, own.places(force, [kind])[:count])
        return force

    def _effect(self, salvo: Salvo, side: int, target: Force) -> dict[tuple[Force, Spent], Any]:
        if known := self._effects.get((salvo, target)):
            return known
        effect: dict[tuple[Force, Spent], Any] = {(target, ()): self.luck.one}
        for shot in salvo.shots:
            after: dict[tuple[Force, Spent], Any] = defaultdict(int)
            for (force, spent), mass in effect.items():
                for struck, scored, chance in self._shoot(shot, side, force):
                    used = () if shot.spends is None or not scored else ((shot.spends, scored),)
                    after[struck, spent + used] += mass * chance
            effect = after
        if self._remember:
            self._effects[salvo, target] = effect
        return effect

    def _shoot(
        self, shot: Volley | Barrage, side: int, force: Force
    ) -> Iterator[tuple[Force, int, Any]]:
        battle, enemy = self.rounds.battle, self.rounds.sides[1 - side]
        if isinstance(shot, Volley):
            for scored, chance in self._hits(shot.roll):
                yield enemy.take(force, shot.aim, scored), scored, chance
            return
        places = enemy.places(force, shot.targets)
        dice = aa_dice(shot.guns, len(places))
        batch = aa_batch(dice, len(places)) if battle.low_luck_aa else 0
        for scored, chance in self._hits(aa_roll(dice, low_luck=battle.low_luck_aa)):
            if battle.choose_aa_victims:
                yield enemy.take(force, Aim(shot.targets, shot.outright), scored), scored, chance
                continue
            if battle.quirks and not shot.outright and any(force.hits[at] > 1 for at in places):
                victims = self._scatter_over_hit_points(enemy, force, places, scored)
            else:
                victims = self._scatter(enemy, force, shot, scored, batch)
            for struck, share in victims:
                yield struck, scored, chance * share

    def _hits(self, roll: Roll) -> list[tuple[int, Any]]:
        return [(roll.sure + hits, chance) for hits, chance in self.luck.successes(roll.tries)]

    def _scatter(
        self, enemy: ArmyStates, force: Force, shot: Barrage, scored: int, batch: int
    ) -> Iterator[tuple[Force, Any]]:
        """Random victims. No unit is hit twice until every one has been hit."""
        while (places := enemy.places(force, shot.targets)) and scored > len(places):
            force = enemy.strike(force, places, outright=shot.outright)
            scored -= len(places)
        groups = _alike(force, places)
        sure = [len(group) // batch if batch else 0 for group in groups]
        spare = [len(group) - count * batch for group, count in zip(groups, sure, strict=True)]
        for split, share in self.luck.split(spare, min(scored, len(places)) - sum(sure)):
            self.rounds.charge(4 * len(groups))
            taken = zip(groups, sure, split, strict=True)
            victims = [place for group, first, more in taken for place in group[: first + more]]
            yield enemy.strike(force, victims, outright=shot.outright), share

    def _scatter_over_hit_points(
        self, enemy: ArmyStates, force: Force, places: list[int], scored: int
    ) -> Iterator[tuple[Force, Any]]:
        """The engine's damaging guns pick among hit points, so one unit may be hit twice."""
        groups = _alike(force, places)
        # Units on their last hit point need not be told apart.
        pools = [
            [len(group)] if force.hits[group[0]] == 1 else [force.hits[at] for at in group]
            for group in groups
        ]
        sizes = [size for pool in pools for size in pool]
        for split, share in self.luck.split(sizes, min(scored, sum(sizes))):
            self.rounds.charge(4 * len(sizes))
            counts, victims = iter(split), list[int]()
            for group, pool in zip(groups, pools, strict=True):
                damage = sorted(islice(counts, len(pool)), reverse=True)
                if force.hits[group[0]] == 1:
                    victims += group[: damage[0]]
                else:
                    victims += [at for at, n in zip(group, damage, strict=True) for _ in range(n)]
            yield enemy.strike(force, victims, outright=False), share


def _alike(force: Force, places: list[int]) -> list[list[int]]:
    groups: dict[tuple[int, int], list[int]] = defaultdict(list)
    for place in places:
        groups[force.order[place], force.hits[place]].append(place)
    return list(groups.values())
