"""What an exchange of fire can lead to, in any kind of number or by rolling real dice."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from balance.combat.outcome import Ending
from balance.engine.chain import Branches
from balance.engine.luck import Luck
from balance.systems.stack.battle import Army, StackBattle
from balance.systems.stack.dice import Roll, aa_batch, aa_dice, aa_roll
from balance.systems.stack.fire import Barrage, Salvo, Volley
from balance.systems.stack.forces import Aim, ArmyStates, Force
from balance.systems.stack.rounds import OPENING, Change, Exchange, RoundPoint, Rounds, holding

Spent = tuple[tuple[int, int], ...]
State = tuple[RoundPoint, Force, Force]


class Outcomes:
    """A battle as a chain. With `remember`, a salvo's effect on a force is worked out once."""

    def __init__(self, rounds: Rounds, luck: Luck, *, remember: bool = True) -> None:
        self.rounds, self.luck, self._remember = rounds, luck, remember
        self._effects: dict[tuple[Salvo, Force], dict[tuple[Force, Spent], Any]] = {}
        self.start: State = OPENING, rounds.sides[0].start, rounds.sides[1].start

    def step(self, state: State) -> Branches[State]:
        _, attacker, defender = state
        if move := self.rounds.move(*state):
            for left, struck, chance in self.of(move, attacker, defender):
                self.rounds.charge(1)
                yield (move.then, left, struck), chance

    def of(
        self, move: Exchange | Change, attacker: Force, defender: Force
    ) -> Iterator[tuple[Force, Force, Any]]:
        """The attacker rolls first, so units that its own hits use up cannot take the enemy's."""
        if isinstance(move, Change):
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
        targets = len(enemy.places(force, shot.targets))
        dice = aa_dice(shot.guns, targets)
        batch = aa_batch(dice, targets) if battle.low_luck_aa else 0
        for scored, chance in self._hits(aa_roll(dice, low_luck=battle.low_luck_aa)):
            if battle.choose_aa_victims:
                yield enemy.take(force, Aim(shot.targets, shot.outright), scored), scored, chance
                continue
            for struck, share in self._scatter(enemy, force, shot, scored, batch):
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
        alike: dict[tuple[int, int], list[int]] = defaultdict(list)
        for place in places:
            alike[enemy.army.order[place], force.hits[place]].append(place)
        groups = list(alike.values())
        sure = [len(group) // batch if batch else 0 for group in groups]
        spare = [len(group) - count * batch for group, count in zip(groups, sure, strict=True)]
        for split, share in self.luck.split(spare, min(scored, len(places)) - sum(sure)):
            self.rounds.charge(4 * len(groups))
            taken = zip(groups, sure, split, strict=True)
            victims = [place for group, first, more in taken for place in group[: first + more]]
            yield enemy.strike(force, victims, outright=shot.outright), share


def _as_named(army: Army, left: tuple[int, ...]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """From hits in the order of loss: hits in the order named, and infrastructure destroyed."""
    hits, wrecked = [0] * army.size, []
    for place, kind, own in zip(army.places, army.order, left, strict=True):
        if army.kinds[kind].holds:
            hits[place] = own
        elif not own:
            wrecked.append(place)
    return tuple(hits), tuple(sorted(wrecked))


class Endings:
    """Final states as the fight's own units, in the order that it names them."""

    def __init__(self, battle: StackBattle) -> None:
        self._armies = battle.attacker, battle.defender
        self._known: dict[Force, tuple[tuple[int, ...], tuple[int, ...], bool]] = {}
        attackers, defenders = (_as_named(army, army.hits)[0] for army in self._armies)
        self.start = Ending(attackers, defenders)

    def _of(self, army: Army, force: Force) -> tuple[tuple[int, ...], tuple[int, ...], bool]:
        """Hits left, infrastructure destroyed, and whether the side still holds the field."""
        if force not in self._known:
            holds = bool(holding(army, force.look.standing))
            self._known[force] = *_as_named(army, force.hits), holds
        return self._known[force]

    def of(self, attacker: Force, defender: Force) -> Ending:
        attackers, spent, attacking = self._of(self._armies[0], attacker)
        defenders, wrecked, defending = self._of(self._armies[1], defender)
        ending = Ending(attackers, defenders, spent, wrecked)
        if attacking:
            result = "undecided" if defending else "win"
        else:
            wiped_out = ending.result == "both_destroyed" and any(self.start.attackers)
            result = "both_destroyed" if wiped_out else "loss"
        return ending if result == ending.result else replace(ending, ruling=result)

    def gathered(self, finals: Mapping[Any, Any]) -> dict[Ending, Any]:
        """Weights by ending, from weights by anything that ends with the two forces."""
        weights: dict[Ending, Any] = {}
        for (*_, attacker, defender), weight in finals.items():
            ending = self.of(attacker, defender)
            weights[ending] = weights.get(ending, 0) + weight
        return weights
