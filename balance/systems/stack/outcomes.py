"""What an exchange of fire can lead to, in any kind of number or by rolling real dice."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import comb, prod
from typing import Any, Protocol

from balance.combat.outcome import Ending, RuledEnding
from balance.systems.stack.battle import Army
from balance.systems.stack.dice import Die, Roll, aa_batch, aa_dice, aa_roll
from balance.systems.stack.fire import Barrage, Salvo, Volley
from balance.systems.stack.forces import Aim, Force, Side
from balance.systems.stack.rounds import Change, Exchange, Rounds, holding

Spent = tuple[tuple[int, int], ...]


class Luck(Protocol):
    """Lists everything that chance can do with its weight, or else just one thing."""

    one: Any

    def hits(self, roll: Roll, side: int) -> Iterable[tuple[int, Any]]:
        """The hits that a side scores."""

    def picks(self, sizes: Sequence[int], count: int) -> Iterable[tuple[Sequence[int], Any]]:
        """How many come from each group when `count` are picked from them all at random."""


class EveryWay:
    """Weights built with + - * / alone, from `one` and the `chance` of a side's die."""

    def __init__(self, one: Any, chance: Callable[[Die, int], Any]) -> None:
        self.one, self._chance = one, chance
        self._known: dict[tuple[Roll, int], list[tuple[int, Any]]] = {}

    def hits(self, roll: Roll, side: int) -> list[tuple[int, Any]]:
        if (roll, side) not in self._known:
            line = [self.one]
            for die, count in roll.dice:
                hit = die.chance(self._chance(die, side))
                for _ in range(count):
                    pairs = zip([*line, 0], [0, *line], strict=True)
                    line = [same + (fewer - same) * hit for same, fewer in pairs]
            self._known[roll, side] = list(enumerate(line, roll.sure))
        return self._known[roll, side]

    def picks(self, sizes: Sequence[int], count: int) -> Iterator[tuple[Sequence[int], Any]]:
        ways = comb(sum(sizes), count)
        for split in _splits(sizes, count):
            yield split, self.share(prod(map(comb, sizes, split)), ways)

    def share(self, part: int, whole: int) -> Any:
        return self.one * part / whole


def _splits(sizes: Sequence[int], count: int) -> Iterator[tuple[int, ...]]:
    if not sizes:
        yield ()
        return
    for first in range(max(0, count - sum(sizes[1:])), min(sizes[0], count) + 1):
        yield from ((first, *rest) for rest in _splits(sizes[1:], count - first))


class Outcomes:
    """With `remember`, each salvo's effect on each force is worked out once."""

    def __init__(self, rounds: Rounds, luck: Luck, *, remember: bool = True) -> None:
        self.rounds, self.luck, self._remember = rounds, luck, remember
        self._effects: dict[tuple[Salvo, Force], dict[tuple[Force, Spent], Any]] = {}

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
            for scored, chance in self.luck.hits(shot.roll, side):
                yield enemy.take(force, shot.aim, scored), scored, chance
            return
        targets = len(enemy.places(force, shot.targets))
        dice = aa_dice(shot.guns, targets)
        batch = aa_batch(dice, targets) if battle.low_luck_aa else 0
        for scored, chance in self.luck.hits(aa_roll(dice, low_luck=battle.low_luck_aa), side):
            if battle.choose_aa_victims:
                yield enemy.take(force, Aim(shot.targets, shot.outright), scored), scored, chance
                continue
            for struck, share in self._scatter(enemy, force, shot, scored, batch):
                yield struck, scored, chance * share

    def _scatter(
        self, enemy: Side, force: Force, shot: Barrage, scored: int, batch: int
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
        for split, share in self.luck.picks(spare, min(scored, len(places)) - sum(sure)):
            self.rounds.charge(4 * len(groups))
            taken = zip(groups, sure, split, strict=True)
            victims = [place for group, first, more in taken for place in group[: first + more]]
            yield enemy.strike(force, victims, outright=shot.outright), share


class Endings:
    """Final states as the fight's own units, in the order that it names them."""

    def __init__(self, rounds: Rounds) -> None:
        self._armies = rounds.armies
        self._told: dict[Force, tuple[tuple[int, ...], tuple[int, ...], bool]] = {}
        attackers, defenders = (self._of(side.army, side.start)[0] for side in rounds.sides)
        self.start = Ending(attackers, defenders)

    def _of(self, army: Army, force: Force) -> tuple[tuple[int, ...], tuple[int, ...], bool]:
        """Hits left, infrastructure destroyed, and whether the side still holds the field."""
        if force not in self._told:
            hits, wrecked = [0] * army.size, []
            for place, kind, left in zip(army.places, army.order, force.hits, strict=True):
                if army.kinds[kind].holds:
                    hits[place] = left
                elif not left:
                    wrecked.append(place)
            holds = bool(holding(army, force.look.standing))
            self._told[force] = tuple(hits), tuple(sorted(wrecked)), holds
        return self._told[force]

    def of(self, attacker: Force, defender: Force) -> Ending:
        attackers, spent, attacking = self._of(self._armies[0], attacker)
        defenders, wrecked, defending = self._of(self._armies[1], defender)
        ending = Ending(attackers, defenders, spent)
        if attacking:
            result = "undecided" if defending else "win"
        else:
            wiped_out = ending.result == "both_destroyed" and any(self.start.attackers)
            result = "both_destroyed" if wiped_out else "loss"
        plain = result == ending.result and not wrecked
        return ending if plain else RuledEnding(*ending, wrecked, result)

    def gathered(self, finals: Iterable[tuple[tuple[Force, Force], Any]]) -> dict[Ending, Any]:
        weights: dict[Ending, Any] = defaultdict(int)
        for forces, weight in finals:
            weights[self.of(*forces)] += weight
        return dict(weights)
