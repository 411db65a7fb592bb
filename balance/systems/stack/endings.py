"""Final states as the fight's own units, in the order that it names them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from balance.combat.outcome import Ending
from balance.systems.stack.battle import Army, StackBattle
from balance.systems.stack.forces import Force
from balance.systems.stack.rounds import State
from balance.systems.stack.steps import RoundStep, holding


class Finish(NamedTuple):
    """An ending, and what its hits do not tell. It is `taken` by a winner that is no aircraft."""

    ending: Ending
    retreated: bool
    taken: bool


class _Remains(NamedTuple):
    hits: tuple[int, ...]
    wrecked: tuple[int, ...]
    holds: bool
    holds_ground: bool


def lost(army: Army, force: Force, at: int) -> bool:
    """Whether a unit is destroyed, or has changed into something that cannot hold ground."""
    held = army.kinds[army.order[at]].holds
    return not force.hits[at] or (held and not army.kinds[force.order[at]].holds)


def _remains(army: Army, force: Force) -> _Remains:
    hits, wrecked, kinds = [0] * army.size, [], army.kinds
    for place, kind, left in zip(army.places, army.order, force.hits, strict=True):
        if kinds[kind].holds:
            hits[place] = left
        elif not left:
            wrecked.append(place)
    for at, _ in force.changed:
        place = army.places[at]
        hits[place] = 0 if lost(army, force, at) else min(hits[place], army.hits[at])
    holders = holding(army, force.look.standing)
    on_ground = any(not army.kinds[kind].air for kind in holders)
    return _Remains(tuple(hits), tuple(sorted(wrecked)), bool(holders), on_ground)


def opening(battle: StackBattle) -> Ending:
    def hits(army: Army) -> tuple[int, ...]:
        units = zip(army.places, army.order, army.hits, strict=True)
        known = {place: own for place, kind, own in units if army.kinds[kind].holds}
        return tuple(known.get(place, 0) for place in range(army.size))

    return Ending(hits(battle.attacker), hits(battle.defender))


class Endings:
    def __init__(self, battle: StackBattle) -> None:
        self._armies = battle.armies
        self._known: dict[Force, _Remains] = {}
        self._has_attackers = any(opening(battle).attackers)

    def _of(self, side: int, force: Force) -> _Remains:
        if force not in self._known:
            self._known[force] = _remains(self._armies[side], force)
        return self._known[force]

    def of(self, state: State) -> Finish:
        stage, attackers, defenders = state[0], self._of(0, state[1]), self._of(1, state[2])
        parts = attackers.hits, defenders.hits, attackers.wrecked, defenders.wrecked
        ending = Ending(*parts)
        if attackers.holds:
            result = "undecided" if defenders.holds else "win"
        else:
            wiped_out = ending.result == "both_destroyed" and self._has_attackers
            result = "both_destroyed" if wiped_out else "loss"
        return Finish(
            ending if result == ending.result else Ending(*parts, ruling=result),
            retreated=stage.step == RoundStep.RETREATED,
            taken=result == "win" and attackers.holds_ground,
        )

    def gathered(self, finals: Mapping[State, Any]) -> dict[Finish, Any]:
        weights: dict[Finish, Any] = {}
        for state, weight in finals.items():
            finish = self.of(state)
            weights[finish] = weights.get(finish, 0) + weight
        return weights
