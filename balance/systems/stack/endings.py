"""Final states as the fight's own units, in the order that it names them."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import compress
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


class _Survivors:
    """One army's units, from the order in which it loses them to the order of the fight."""

    def __init__(self, army: Army) -> None:
        self._army, self._known = army, dict[Force, _Remains]()
        holds = [army.kinds[kind].holds for kind in army.order]
        self._infrastructure = [at for at, one in enumerate(holds) if not one]
        # A unit that cannot be a casualty reads the 0 that follows the last.
        self._order = [len(holds)] * army.size
        for at in compress(range(len(holds)), holds):
            self._order[army.places[at]] = at

    def hits(self, in_order_of_loss: tuple[int, ...]) -> list[int]:
        return list(map((*in_order_of_loss, 0).__getitem__, self._order))

    def remains(self, force: Force) -> _Remains:
        if known := self._known.get(force):
            return known
        army, hits = self._army, self.hits(force.hits)
        wrecked = [army.places[at] for at in self._infrastructure if not force.hits[at]]
        for at, _ in force.changed:
            place = army.places[at]
            hits[place] = 0 if lost(army, force, at) else min(hits[place], army.hits[at])
        holders = holding(army, force.look.standing)
        on_ground = any(not army.kinds[kind].air for kind in holders)
        remains = _Remains(tuple(hits), tuple(sorted(wrecked)), bool(holders), on_ground)
        return self._known.setdefault(force, remains)


def opening(battle: StackBattle) -> Ending:
    attackers, defenders = (tuple(_Survivors(army).hits(army.hits)) for army in battle.armies)
    return Ending(attackers, defenders)


class Endings:
    def __init__(self, battle: StackBattle) -> None:
        self._attackers, self._defenders = map(_Survivors, battle.armies)
        self._has_attackers = any(self._attackers.hits(battle.attacker.hits))

    def of(self, state: State) -> Finish:
        attackers, defenders = self._attackers.remains(state[1]), self._defenders.remains(state[2])
        ending = Ending(attackers.hits, defenders.hits, attackers.wrecked, defenders.wrecked)
        by_hits = ending.result
        if attackers.holds:
            result = "undecided" if defenders.holds else "win"
        else:
            wiped_out = by_hits == "both_destroyed" and self._has_attackers
            result = "both_destroyed" if wiped_out else "loss"
        if result != by_hits:
            ending = replace(ending, ruling=result)
        retreated = state[0].step == RoundStep.RETREATED
        return Finish(ending, retreated, result == "win" and attackers.holds_ground)

    def gathered(self, finals: Mapping[State, Any]) -> dict[Finish, Any]:
        weights: dict[Finish, Any] = {}
        for state, weight in finals.items():
            finish, known = self.of(state), len(weights)
            # Most are new, and an ending is slow to hash.
            before = weights.setdefault(finish, weight)
            if len(weights) == known:
                weights[finish] = before + weight
        return weights
