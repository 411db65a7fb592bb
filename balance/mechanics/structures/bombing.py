"""Strategic bombing of one structure, unfinished ship or unit, through its own anti-air."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from balance.combat.fight import Words, read_side
from balance.design.design import Design, as_id
from balance.design.errors import Fault, Misfit, NoAnswer, at, bad_input, unknown, whole
from balance.design.numbers import ratio
from balance.design.provenance import Basis
from balance.design.schema import Record
from balance.mechanics.structures import bombs, levels, shipyard
from balance.mechanics.structures.rules import need
from balance.result import Result

MOST_BOMBERS = 100
_UNITS = "bombing.units."


class RaidTable(Record):
    """`damage` is what the target has already taken."""

    bombers: Any
    target: Any
    damage: Any = 0


class BombingTarget(NamedTuple):
    """The damage at which it is destroyed, and that at which it stops working, if less."""

    id: str
    name: str
    destroyed_at: int
    disabled_at: int | None
    fires: bool


def targets(design: Design) -> list[str]:
    units = [path.removeprefix(_UNITS) for path in design.rule_paths if path.startswith(_UNITS)]
    known = [*design.tables("structures"), *shipyard.hulls(design), *units]
    return [one for one in dict.fromkeys(known) if one not in design.absent]


def read_target(design: Design, text: object) -> BombingTarget:
    wanted = as_id(str(text))
    if structure := levels.spellings(design).get(wanted):
        most = design[f"structures.{structure}.maxDamage"]
        limit = design.get(f"structures.{structure}.operationalDamage")
        if limit is not None:
            limit = min(most, (limit + 1 if design["bombing.disabled"] == "above" else limit))
        return BombingTarget(structure, levels.name(design, structure), most, limit, fires=True)
    for hull, (ship, stage) in shipyard.hulls(design).items():
        if as_id(hull) == wanted:
            name, most = f"{design.name(ship)} at stage {stage}", shipyard.sunk_by(design, stage)
            return BombingTarget(hull, name, most, None, design["bombing.hullsFire"])
    if not (unit := design.find_unit(wanted)):
        raise unknown("target", str(text), targets(design), "target")
    if _UNITS + unit in design:
        return BombingTarget(unit, design.name(unit), design[_UNITS + unit], None, fires=False)
    stages = [hull for hull, (ship, _) in shipyard.hulls(design).items() if ship == unit]
    advice = f"Name an unfinished one: {', '.join(stages)}." if stages else ""
    raise NoAnswer(
        f"The rules give no bombing damage that destroys {design.name(unit)}. "
        + (advice or "Add it under [bombing.units].")
    )


def _bombers(design: Design, words: Words) -> tuple[str, ...]:
    need(design, "bombing", "strategic bombing")
    able = design.tables("bombing.bombers")
    with at("bombers"):
        side = read_side(design, words)
        if any(one.hits for one in side):
            raise bad_input("", "a bomber's damage plays no part in a raid", 'Leave out the "@".')
        units = tuple(one.unit for one in side)
        if not 1 <= len(units) <= MOST_BOMBERS:
            raise bad_input("", f"the raid has {len(units):,}", f"Name 1 to {MOST_BOMBERS}.")
    for unit in units:
        if unit not in able:
            raise NoAnswer(f"{design.name(unit)} cannot bomb. These can: {', '.join(able)}.")
    return units


@dataclass(frozen=True, eq=False, repr=False)
class Raid(Result):
    """`damage` holds each chance by the damage added to `start`, and `lost` by bombers lost."""

    design: Design
    bombers: tuple[str, ...]
    target: BombingTarget
    start: int
    flak: bombs.Flak
    damage: Mapping[int, Fraction]
    lost: Mapping[int, Fraction]
    price_lost: Fraction
    basis: Basis

    def at_least(self, added: int) -> Fraction:
        return sum((p for done, p in self.damage.items() if done >= added), Fraction(0))

    @property
    def destroyed(self) -> Fraction:
        return self.at_least(self.target.destroyed_at - self.start)

    @property
    def disabled(self) -> Fraction:
        """The chance that it no longer works, destroyed or not."""
        return self.at_least((self.target.disabled_at or self.target.destroyed_at) - self.start)

    @property
    def mean_damage(self) -> Fraction:
        return sum((done * p for done, p in self.damage.items()), Fraction(0))

    @property
    def bombers_lost(self) -> Fraction:
        return sum((down * p for down, p in self.lost.items()), Fraction(0))

    def figures(self) -> dict[str, Any]:
        keys = ("destroyed", "disabled", "mean_damage", "bombers_lost", "price_lost")
        about = {"target": self.target.id, "destroyed_at": self.target.destroyed_at}
        return about | {key: float(getattr(self, key)) for key in keys}

    def as_json(self) -> dict[str, Any]:
        return self.figures() | {
            "damage": [{"damage": done, "chance": float(p)} for done, p in self.damage.items()],
            "lost": [{"bombers": down, "chance": float(p)} for down, p in self.lost.items()],
            "method": "exact",
            "exact": {"destroyed": ratio(self.destroyed), "disabled": ratio(self.disabled)},
            "assumes": list(self.basis.assumed),
        }


def raid(design: Design, table: RaidTable) -> Raid:
    reading = design.recording()
    units, target = _bombers(reading, table.bombers), read_target(reading, table.target)
    start = whole("damage", table.damage, 0, 1_000_000)
    if start >= target.destroyed_at:
        cause = f"{target.name} is already destroyed at {target.destroyed_at}"
        raise Misfit(Fault("damage", cause, f"Use 0 to {target.destroyed_at - 1}."))
    flak = _flak(reading, len(units)) if target.fires else bombs.Flak(Fraction(0), 0)
    planes = tuple(_plane(reading, unit, flak) for unit in units)
    each = flak.chance * flak.dice / len(units)
    at_risk = (unit for unit, plane in zip(units, planes, strict=True) if plane.falls)
    price_lost = each * sum(Fraction(design.system.price(reading, unit)) for unit in at_risk)
    damage = bombs.damage(planes, flak, target.destroyed_at - start)
    lost = bombs.lost(planes, flak)
    return Raid(design, units, target, start, flak, dict(damage), lost, price_lost, reading.basis())


def _flak(design: Design, bombers: int) -> bombs.Flak:
    chance = min(Fraction(1), Fraction(design["bombing.aa"], design["bombing.aaSides"]))
    shots = design["bombing.aaShots"]
    return bombs.Flak(chance, bombers if shots < 0 else min(shots, bombers))


def _plane(design: Design, unit: str, flak: bombs.Flak) -> bombs.Plane:
    hits = f"{unit}.{design.system.hits_stat}"
    falls = bool(flak.dice) and (design[hits] == 1 or design["bombing.aaHit"] == "kills")
    sides, bonus = (design[f"bombing.bombers.{unit}.{key}"] for key in ("sides", "bonus"))
    return bombs.Plane(sides, bonus, falls)


@dataclass(frozen=True, eq=False, repr=False)
class Raids(Result):
    """The same bombers against each target in turn."""

    design: Design
    bombers: tuple[str, ...]
    raids: tuple[Raid, ...]
    basis: Basis

    def as_json(self) -> dict[str, Any]:
        found = [one.figures() for one in self.raids]
        return {"targets": found, "method": "exact", "assumes": list(self.basis.assumed)}


def raids(design: Design, bombers: Words) -> Raids:
    reading = design.recording()
    units = _bombers(reading, bombers)
    found = tuple(raid(reading, RaidTable(bombers=units, target=one)) for one in targets(design))
    return Raids(design, units, found, reading.basis())
