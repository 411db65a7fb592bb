"""What is left of a side, and what hits do to it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, compress
from typing import TYPE_CHECKING, NamedTuple

from balance.systems.stack.battle import Army, Kinds, NewForm
from balance.systems.stack.units import MAX_HITS

if TYPE_CHECKING:
    from balance.systems.stack.fire import Salvo

Places = frozenset[int]
NOBODY: Places = frozenset()
# The place and the new kind of each unit that has changed form, once for each change.
Changed = tuple[tuple[int, int], ...]
# A change of form is progress even if it brings fresh hit points.
_A_NEW_FORM = 2 * MAX_HITS + 2


class Aim(NamedTuple):
    """Hits that the owner assigns. They may kill `outright`, or leave victims to `answer`."""

    targets: Kinds
    outright: bool = False
    answer: bool = False


class Alteration(NamedTuple):
    """What befalls a side without dice."""

    buries: bool = False
    transforms: bool = False
    dying: Kinds = NOBODY
    leaving: Kinds = NOBODY


class Look(NamedTuple):
    """All that the enemy sees: the kinds that can be hit, those that fire, and its penalties."""

    standing: Kinds
    firing: Kinds
    has_doomed: bool
    has_changing: bool
    hindering: tuple[int, ...]


@dataclass(eq=False, slots=True)
class Force:
    """`doomed` units are dead but still fire this round, and those `gone` are out of the fight.

    There is one object for each state of a side, and `index` counts them as they are met. `sight`
    stands for its look, and `progress` grows with every change. `order` has each unit's kind now.
    """

    index: int
    hits: tuple[int, ...]
    doomed: Places
    gone: Places
    changed: Changed
    order: tuple[int, ...]
    counts: tuple[int, ...]
    look: Look
    sight: int
    progress: int
    salvos: "dict[object, Salvo]" = field(default_factory=dict)


class ArmyStates:
    """The states that one army passes through. `charge` is told the work of making each."""

    def __init__(self, army: Army, charge: Callable[[float], None]) -> None:
        self.army, self._charge = army, charge
        self.forces: list[Force] = []
        self._known: dict[tuple[tuple[int, ...], Places, Places, Changed], Force] = {}
        self._sights: dict[Look, int] = {}
        self._places: dict[tuple[Kinds, Changed], list[list[int]]] = {}
        self._taken: dict[tuple[Force, Aim, int], Force] = {}
        self._can_change = any(kind.forms for kind in army.kinds)
        self._first_wave = len(army.order) - army.reserve
        waiting = frozenset(range(self._first_wave, len(army.order)))
        self.start = self.force(army.hits, NOBODY, waiting, ())

    @property
    def sights(self) -> int:
        return len(self._sights)

    def force(self, hits: tuple[int, ...], doomed: Places, gone: Places, changed: Changed) -> Force:
        self._charge(2 + len(hits) / 25)
        if (found := self._known.get(key := (hits, doomed, gone, changed))) is None:
            found = self._known[key] = self._new(*key)
        return found

    def _new(self, hits: tuple[int, ...], doomed: Places, gone: Places, changed: Changed) -> Force:
        self._charge(10 + len(hits) / 10 + len(self.army.kinds))
        order, counts = self.army.order, [0] * len(self.army.kinds)
        if changed:
            latest = dict(changed)
            order = tuple(latest.get(place, kind) for place, kind in enumerate(order))
        for kind in compress(order, hits):
            counts[kind] += 1
        for place in gone:
            counts[order[place]] -= 1
        standing = frozenset(compress(range(len(counts)), counts))
        for place in doomed:
            counts[order[place]] += 1
        firing = standing.union(order[place] for place in doomed) if doomed else standing
        hindering = tuple(counts[rule.giver] for rule in self.army.hinders)
        changing = self._can_change and bool(self._new_forms(order, hits))
        look = Look(standing, firing, bool(doomed), changing, hindering)
        in_the_fight = sum(hits) - sum([hits[place] for place in gone])
        force = Force(
            len(self.forces),
            hits,
            doomed,
            gone,
            changed,
            order,
            tuple(counts),
            look,
            self._sights.setdefault(look, len(self._sights)),
            len(changed) * _A_NEW_FORM - 2 * in_the_fight - len(doomed),
        )
        self.forces.append(force)
        return force

    def _new_forms(self, order: Sequence[int], hits: Sequence[int]) -> dict[int, NewForm]:
        return {
            place: form
            for place, kind in enumerate(order)
            for form in self.army.kinds[kind].forms
            if form.at_hits == hits[place]
        }

    def _in_order(self, force: Force, kinds: Kinds) -> list[list[int]]:
        if (key := (kinds, force.changed)) not in self._places:
            rest, transports = self._places[key] = [list[int](), list[int]()]
            for place, kind in enumerate(force.order):
                if kind in kinds:
                    tier = transports if self.army.kinds[kind].defenceless else rest
                    tier.append(place)
        return self._places[key]

    def standing(self, force: Force, kinds: Kinds) -> list[list[int]]:
        """The units of some kinds in order of loss: first the rest, then defenceless transports."""
        hits, gone, tiers = force.hits, force.gone, self._in_order(force, kinds)
        return [[at for at in tier if hits[at] and at not in gone] for tier in tiers]

    def places(self, force: Force, kinds: Iterable[int]) -> list[int]:
        return [place for tier in self.standing(force, frozenset(kinds)) for place in tier]

    def take(self, force: Force, aim: Aim, scored: int) -> Force:
        """Spare hit points go before any death, and hits with no target are lost."""
        if (key := (force, aim, scored)) not in self._taken:
            self._taken[key] = self._take(*key) if scored else force
        return self._taken[key]

    def hit_once(self, force: Force, aim: Aim) -> Force:
        """As `take` with one hit. Where no unit has a hit to spare, it needs no list of targets."""
        hits = force.hits
        if aim.answer or max(hits) > 1 or aim.targets.isdisjoint(force.look.standing):
            return self._take(force, aim, 1)
        in_order = chain(*self._in_order(force, aim.targets))
        at = next(at for at in in_order if hits[at] and at not in force.gone)
        return self.force((*hits[:at], 0, *hits[at + 1 :]), force.doomed, force.gone, force.changed)

    def _take(self, force: Force, aim: Aim, scored: int) -> Force:
        if aim.targets.isdisjoint(force.look.standing):
            return force
        hits, dead = list(force.hits), list[int]()
        for tier in self.standing(force, aim.targets):
            for place in (
                () if aim.outright or max(hits) < 2 else [at for at in tier if hits[at] > 1]
            ):
                spare = min(scored, hits[place] - 1)
                hits[place] -= spare
                scored -= spare
            dead += tier[:scored]
            scored -= min(scored, len(tier))
        for place in dead:
            hits[place] = 0
        doomed = force.doomed.union(dead) if aim.answer else force.doomed
        return self.force(tuple(hits), doomed, force.gone, force.changed)

    def strike(self, force: Force, places: Sequence[int], *, outright: bool = True) -> Force:
        """One hit on each of these units."""
        if not places:
            return force
        hits = list(force.hits)
        for place in places:
            hits[place] = 0 if outright else hits[place] - 1
        return self.force(tuple(hits), force.doomed, force.gone, force.changed)

    def altered(self, force: Force, how: Alteration) -> Force:
        if how.transforms:
            return self._transformed(force)
        if how.buries and force.doomed:
            force = self.force(force.hits, NOBODY, force.gone, force.changed)
        if how.leaving & force.look.standing:
            gone = force.gone.union(self.places(force, how.leaving))
            force = self.force(force.hits, force.doomed, gone, force.changed)
        return self.strike(force, self.places(force, how.dying)) if how.dying else force

    def _transformed(self, force: Force) -> Force:
        """Each unit whose damage makes it another is now that other."""
        hits, forms = list(force.hits), self._new_forms(force.order, force.hits)
        for place, form in forms.items():
            hits[place] = form.hits
        new = ((place, form.kind) for place, form in forms.items())
        changed = tuple(sorted((*force.changed, *new), key=lambda change: change[0]))
        gone = frozenset(place for place in force.gone if hits[place])
        return self.force(tuple(hits), force.doomed.difference(forms), gone, changed)

    def in_second_wave(self, force: Force) -> Force:
        """An army with a reserve sends it in alone. Any other has all its survivors back."""
        first_wave = range(self._first_wave if self.army.reserve else 0)
        gone = frozenset(place for place in first_wave if force.hits[place])
        return self.force(force.hits, NOBODY, gone, force.changed)
