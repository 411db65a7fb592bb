"""What each variant, such as a technology, does to the worth of the units that it changes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from balance.analysis.matchups.table import shortlist
from balance.analysis.purchases.armies import Army, counts, on_offer, purchase_trials, read_army
from balance.analysis.purchases.worth import AddedWorth, yardstick
from balance.combat.fight import Words
from balance.combat.outcome import Method
from balance.combat.trials import Trials
from balance.design.design import Design
from balance.design.errors import bad_input
from balance.design.numbers import Number, plain
from balance.design.provenance import Basis
from balance.result import Result

MOST_OF_A_VARIANT = 8
_SAME = 1e-6


class Appraisal(NamedTuple):
    """A unit's price, and its worth in each seat in which it can be measured."""

    price: Number
    attacking: AddedWorth | None
    defending: AddedWorth | None

    @property
    def figures(self) -> tuple[float, ...]:
        gains = self.attacking, self.defending
        return float(self.price), *(gain.worth if gain else 0.0 for gain in gains)

    def as_json(self) -> dict[str, Any]:
        return {
            "price": plain(self.price),
            "attacking": self.attacking and self.attacking.worth,
            "defending": self.defending and self.defending.worth,
        }


class Upgrade(NamedTuple):
    variant: str
    unit: str
    before: Appraisal
    after: Appraisal

    @property
    def shows(self) -> bool:
        pairs = zip(self.before.figures, self.after.figures, strict=True)
        return any(abs(after - before) > _SAME for before, after in pairs)


@dataclass(frozen=True, eq=False, repr=False)
class Upgrades(Result):
    """`unsteady` are the variants that change the army or its enemy, and so the measure itself."""

    design: Design
    army: Army
    enemy: Army | None
    variants: tuple[str, ...]
    changes: tuple[Upgrade, ...]
    unsteady: tuple[str, ...]
    left_out: tuple[str, ...]
    method: Method
    basis: Basis

    @property
    def idle(self) -> list[str]:
        """The variants that make no difference to these fights."""
        telling = {one.variant for one in self.changes}.union(self.unsteady)
        return [variant for variant in self.variants if variant not in telling]

    def as_json(self) -> dict[str, Any]:
        changes = [
            {"variant": variant, "unit": unit, "before": before.as_json(), "after": after.as_json()}
            for variant, unit, before, after in self.changes
        ]
        about = {"army": counts(self.army), "enemy": self.enemy and counts(self.enemy)}
        about_variants = {"idle": self.idle, "unsteady": list(self.unsteady)}
        how = {"left_out": list(self.left_out), "method": self.method}
        return {"upgrades": changes, **about_variants, **about, **how} | {
            "assumes": list(self.basis.assumed)
        }


def upgrades(
    design: Design, army: Words, variants: Mapping[str, Design], against: Words | None, ban: Words
) -> Upgrades:
    if not variants:
        raise bad_input("variants", "there is none to measure", "Name some after the army.")
    own = read_army(design, army, "army")
    enemy = None if against is None else read_army(design, against, "against")
    base, present = purchase_trials(design), own + (enemy or ())
    offered = on_offer(base.design, present, None, ban)
    changes, unsteady, left_out = list[Upgrade](), list[str](), dict[str, None]()
    reads = set[str]()
    with base.showing_progress():
        for name, variant in variants.items():
            touched = set(_touched(design, variant))
            if not touched.isdisjoint(counts(present)):
                unsteady.append(name)
            units = [unit for unit in offered if unit in touched and unit in variant.units]
            units, rest = shortlist(design, units, MOST_OF_A_VARIANT)
            left_out |= dict.fromkeys(rest)
            trials = purchase_trials(variant)
            # All the variants share one budget of work.
            trials.work, trials.methods = base.work, base.methods
            after = [_appraised(trials, unit, own, enemy) for unit in units]
            base.work = trials.work
            reads.update(path for path in trials.design.read() if path in design)
            for unit, new in zip(units, after, strict=True):
                changes.append(Upgrade(name, unit, _appraised(base, unit, own, enemy), new))
    return Upgrades(
        design=design,
        army=own,
        enemy=enemy,
        variants=tuple(variants),
        changes=tuple(one for one in changes if one.shows),
        unsteady=tuple(unsteady),
        left_out=tuple(left_out),
        method=base.method,
        basis=design.basis([*base.design.read(), *sorted(reads)]),
    )


def _touched(before: Design, after: Design) -> Iterator[str]:
    """Each part of each path that differs. A rule about a unit has its id in its path."""
    for path in before.values.keys() | after.values.keys():
        if before.values.get(path) != after.values.get(path):
            yield from path.split(".")


def _appraised(trials: Trials, unit: str, army: Army, enemy: Army | None) -> Appraisal:
    sticks = (yardstick(trials, army, enemy, (), defending, None) for defending in (False, True))
    gains = (stick.gain(unit) if stick else None for stick in sticks)
    return Appraisal(trials.design.system.price(trials.design, unit), *gains)
