"""What is left of a side, and what hits do to it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from balance.systems.stack.battle import Army, Kinds

if TYPE_CHECKING:
    from balance.systems.stack.fire import Salvo

Places = frozenset[int]
NOBODY: Places = frozenset()


class Aim(NamedTuple):
    """Hits that the owner assigns. They may kill `outright`, or leave victims to `answer`."""

    targets: Kinds
    outright: bool = False
    answer: bool = False


class Look(NamedTuple):
    """All that the enemy sees: the kinds that can be hit, those that fire, and its penalties."""

    standing: Kinds
    firing: Kinds
    has_doomed: bool
    hindering: tuple[int, ...]


@dataclass(eq=False, slots=True)
class Force:
    """`doomed` units are dead but still fire this round, and those `gone` have submerged.

    There is one object for each state of a side, and `index` counts them as they are met. `sight`
    stands for its look, and `progress` grows with every change.
    """

    index: int
    hits: tuple[int, ...]
    doomed: Places
    gone: Places
    counts: tuple[int, ...]
    look: Look
    sight: int
    progress: tuple[int, int]
    salvos: "dict[object, Salvo]" = field(default_factory=dict)


class ArmyStates:
    """The states that one army passes through. `charge` is told the work of making each."""

    def __init__(self, army: Army, charge: Callable[[float], None]) -> None:
        self.army, self._charge = army, charge
        self.forces: list[Force] = []
        self._known: dict[tuple[tuple[int, ...], Places, Places], Force] = {}
        self._sights: dict[Look, int] = {}
        self._places: dict[Kinds, list[list[int]]] = {}
        self._taken: dict[tuple[Force, Aim, int], Force] = {}
        self.start = self.force(army.hits, NOBODY, NOBODY)

    def force(self, hits: tuple[int, ...], doomed: Places, gone: Places) -> Force:
        self._charge(2 + len(hits) / 25)
        if (key := (hits, doomed, gone)) not in self._known:
            self._known[key] = self._new(*key)
        return self._known[key]

    def _new(self, hits: tuple[int, ...], doomed: Places, gone: Places) -> Force:
        self._charge(10 + len(hits) / 10 + len(self.army.kinds))
        order, counts = self.army.order, [0] * len(self.army.kinds)
        for kind, left in zip(order, hits, strict=True):
            if left:
                counts[kind] += 1
        for place in gone:
            counts[order[place]] -= 1
        standing = frozenset(kind for kind, count in enumerate(counts) if count)
        for place in doomed:
            counts[order[place]] += 1
        firing = standing.union(order[place] for place in doomed)
        hindering = tuple(counts[rule.giver] for rule in self.army.hinders)
        look = Look(standing, firing, bool(doomed), hindering)
        force = Force(
            len(self.forces),
            hits,
            doomed,
            gone,
            tuple(counts),
            look,
            self._sights.setdefault(look, len(self._sights)),
            (sum(hits[place] for place in gone) - sum(hits), -len(doomed)),
        )
        self.forces.append(force)
        return force

    def standing(self, force: Force, kinds: Kinds) -> list[list[int]]:
        """The units of some kinds in order of loss: first the rest, then defenceless transports."""
        if kinds not in self._places:
            rest, transports = self._places[kinds] = [list[int](), list[int]()]
            for place, kind in enumerate(self.army.order):
                if kind in kinds:
                    tier = transports if self.army.kinds[kind].defenceless else rest
                    tier.append(place)
        hits, gone = force.hits, force.gone
        return [[at for at in tier if hits[at] and at not in gone] for tier in self._places[kinds]]

    def places(self, force: Force, kinds: Iterable[int]) -> list[int]:
        return [place for tier in self.standing(force, frozenset(kinds)) for place in tier]

    def take(self, force: Force, aim: Aim, scored: int) -> Force:
        """Spare hit points go before any death, and hits with no target are lost."""
        if (key := (force, aim, scored)) not in self._taken:
            self._taken[key] = self._take(*key) if scored else force
        return self._taken[key]

    def _take(self, force: Force, aim: Aim, scored: int) -> Force:
        hits, dead = list(force.hits), list[int]()
        for tier in self.standing(force, aim.targets):
            for place in () if aim.outright else (at for at in tier if hits[at] > 1):
                spare = min(scored, hits[place] - 1)
                hits[place] -= spare
                scored -= spare
            dead += tier[:scored]
            scored -= min(scored, len(tier))
        for place in dead:
            hits[place] = 0
        doomed = force.doomed.union(dead) if aim.answer else force.doomed
        return self.force(tuple(hits), doomed, force.gone)

    def strike(self, force: Force, places: Sequence[int], *, outright: bool = True) -> Force:
        """One hit on each of these units."""
        if not places:
            return force
        hits = list(force.hits)
        for place in places:
            hits[place] = 0 if outright else hits[place] - 1
        return self.force(tuple(hits), force.doomed, force.gone)

    def without(self, force: Force, kinds: Iterable[int]) -> Force:
        return self.strike(force, self.places(force, kinds))

    def buried(self, force: Force) -> Force:
        return self.force(force.hits, NOBODY, force.gone)

    def submerged(self, force: Force, kinds: Iterable[int]) -> Force:
        return self.force(force.hits, force.doomed, force.gone.union(self.places(force, kinds)))
