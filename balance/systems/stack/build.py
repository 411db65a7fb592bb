"""Turns values and a fight into a battle. Every read happens on the way here."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from balance.combat.fight import Fight, starting_hits
from balance.combat.outcome import SIDES
from balance.design.design import Design
from balance.design.errors import NoAnswer
from balance.systems.stack.battle import Army, Gun, Kind, Kinds, NewForm, Shelling, StackBattle
from balance.systems.stack.dice import Firers, limited
from balance.systems.stack.lineup import ROLES, Group, Lineup, adjustments, strength_path
from balance.systems.stack.losses import in_order_of_loss
from balance.systems.stack.roster import price
from balance.systems.stack.rules import Role
from balance.systems.stack.support_rules import supports


def build_battle(design: Design, fight: Fight, lineup: Lineup) -> StackBattle:
    """Each rule is read only if it bears on these units, so that no result lists it idly."""
    sides, quirks = design["combat.sides"], design["combat.engineQuirks"]
    attacker, defender = (_army(design, fight, lineup, side) for side in (0, 1))
    guns = any(kind.gun for kind in (*attacker.kinds, *defender.kinds))
    cap, low_luck = design[f"combat.{lineup.place}Rounds"], design["combat.lowLuck"]
    strikers, destroyers = (
        [any(getattr(kind, trait) for kind in army.kinds) for army in (attacker, defender)]
        for trait in ("first_strike", "destroyer")
    )
    defender_first = strikers[1] and design["combat.defendersStrikeFirst"]
    foiled = destroyers[1], destroyers[0] or not defender_first
    unarmed = any(
        kind.holds and (kind.defenceless or not kind.armed or (quirks and kind.strength <= 0))
        for kind in defender.kinds
    )
    ships = bombarding(design, fight, lineup)
    aided = list(ships) if quirks else []
    battle = StackBattle(
        attacker,
        defender,
        sides,
        rounds=min(cap or fight.turns, fight.turns) if fight.turns else cap,
        shelling=tuple(
            Shelling(*one, _shelled(design, lineup, unit)) for unit, one in ships.items()
        ),
        shelling_supports=(
            supports(design, lineup, 0, "allied", recipients=aided),
            supports(design, lineup, 1, "enemy", recipients=aided),
        ),
        shelled_answer=bool(fight.support) and design["combat.bombardReturnFire"],
        defender_strikes_first=defender_first,
        always_strike_first=any(strikers[side] and foiled[side] for side in (0, 1))
        and design["combat.strikeFirstAlways"],
        low_luck=low_luck,
        low_luck_aa=guns and (low_luck or design["combat.lowLuckAA"]),
        choose_aa_victims=guns and design["combat.chooseAACasualties"],
        helpless_are_lost=unarmed and design["combat.transportsLast"],
        quirks=quirks,
        dive_before_fire=bool(fight.submerge) and design["combat.submergeBeforeFire"],
        retreat_at=fight.retreat if isinstance(fight.retreat, int) else 0,
    )
    attacker, defender = (in_order_of_loss(design, fight, lineup, battle, side) for side in (0, 1))
    battle = replace(battle, attacker=attacker, defender=defender)
    if fight.retreat != "best":
        return battle
    prices = (
        tuple(Fraction(price(design, groups[kind].unit)) for kind in army.order)
        for groups, army in zip(lineup.sides, battle.armies, strict=True)
    )
    return replace(battle, prices=tuple(prices))


def _those(units: Sequence[str], test: Callable[[str], object]) -> Kinds:
    return frozenset(index for index, unit in enumerate(units) if test(unit))


def _army(design: Design, fight: Fight, lineup: Lineup, side: int) -> Army:
    fighters, kind_at = fight.side(SIDES[side]), lineup.kinds[side]
    present = [fighters[place] for place in kind_at]
    hits = {one: starting_hits(design, one) for one in dict.fromkeys(present)}
    helps, hinders = (supports(design, lineup, side, faction) for faction in ("allied", "enemy"))
    givers = {rule.giver for rule in (*helps, *hinders)}
    dives = SIDES[side] in fight.submerge
    kinds = tuple(
        _kind(design, lineup, group, side, gives=index in givers, dives=dives)
        for index, group in enumerate(lineup.sides[side])
    )
    if dives and not design[rule := f"combat.{SIDES[side]}sMaySubmerge"]:
        raise NoAnswer(
            f"This game does not let {SIDES[side]}s submerge. To try it, set {rule} to true."
        )
    return Army(
        kinds,
        tuple(kind_at.values()),
        tuple(map(hits.__getitem__, present)),
        tuple(kind_at),
        len(fighters),
        helps,
        hinders,
        reserve=0 if side else sum(place >= len(fight.waves[0]) for place in kind_at),
    )


def firers(design: Design, lineup: Lineup, group: Group, side: int) -> Firers:
    """A side's units of one kind, with terrain and landing but no support."""
    role, unit = ROLES[side], group.unit
    dice = 0 if _sits_out(design, lineup, unit, role) else design[f"{unit}.{role}Rolls"]
    printed = design[strength_path(design, unit, role, lineup.place)]
    strength = limited(printed, design["combat.sides"])
    strength += sum(design[path] for path in adjustments(design, lineup, group, role))
    best_die = _best_die(design, unit, dice, [*lineup.units(0), *lineup.units(1)])
    return Firers(strength, dice, best_die, group.opening)


def _is_armed_in_engine(design: Design, lineup: Lineup, unit: str, role: Role) -> bool:
    """The engine looks at the printed strength, and at whether there is any support at all."""
    return bool(
        design[strength_path(design, unit, role, lineup.place)]
        or "givesSupport" in design[f"{unit}.flags"]
        or design.tables(f"supports.{unit}")
    )


def _sits_out(design: Design, lineup: Lineup, unit: str, role: Role) -> bool:
    """The engine sends idle infrastructure away before any bonus can arm it."""
    return (
        design["combat.engineQuirks"]
        and "infrastructure" in design[f"{unit}.flags"]
        and not _is_armed_in_engine(design, lineup, unit, role)
        and design[f"{unit}.aaRounds"] in (0, 1)
    )


def _kind(
    design: Design, lineup: Lineup, group: Group, side: int, *, gives: bool, dives: bool
) -> Kind:
    unit, role, enemies = group.unit, ROLES[side], lineup.units(1 - side)
    flags, in_the_air = design[f"{unit}.flags"], lineup.place == "air"
    printed = design[strength_path(design, unit, role, lineup.place)]
    strength, dice, best_die, _ = firers(design, lineup, group, side)
    targets, found = _targets(design, unit, enemies, ROLES[1 - side])
    hidden = any(design[f"{enemy}.domain"] == "air" for enemy in enemies) and bool(
        "hiddenFromAir" in flags or design[f"{unit}.cannotBeTargetedBy"]
    )
    armed = gives or bool(dice and max(printed, strength) > 0)
    if design["combat.engineQuirks"]:
        armed = _is_armed_in_engine(design, lineup, unit, role)
    strikes_first = "firstStrike" in flags or f"firstStrikeOn{role.title()}" in flags
    return Kind(
        strength=strength,
        dice=dice,
        best_die=best_die,
        targets=targets,
        targets_found=found,
        gun=gun(design, lineup, unit, side),
        holds="infrastructure" not in flags,
        armed=armed,
        air=design[f"{unit}.domain"] == "air",
        first_strike=strikes_first and not in_the_air,
        destroyer="destroyer" in flags,
        hidden=hidden and design[f"{unit}.domain"] == "sea",
        submerges=hidden and "evades" in flags and design["combat.submerge"],
        dives=dives and "evades" in flags,
        defenceless="defenceless" in flags and design["combat.transportsLast"],
        suicide=f"suicideOn{role.title()}" in flags and not in_the_air,
        suicide_on_hit="suicideOnHit" in flags,
        forms=_new_forms(design, lineup.sides[side], group),
    )


def _new_forms(design: Design, groups: Sequence[Group], group: Group) -> tuple[NewForm, ...]:
    if not design.values[f"{group.unit}.changesInto"]:
        return ()
    kinds = {one.unit: index for index, one in enumerate(groups) if one.landed == group.landed}
    full, afresh = design[f"{group.unit}.hits"], "changesAfresh" in design[f"{group.unit}.flags"]
    return tuple(
        NewForm(full - damage, kinds[form], max(0, design[f"{form}.hits"] - kept))
        for damage, form in enumerate(design[f"{group.unit}.changesInto"][:full], 1)
        if form != group.unit and form in kinds
        for kept in [0 if afresh else damage]
    )


def _best_die(design: Design, unit: str, dice: int, givers: Iterable[str] = ()) -> bool:
    """For one die the rule matters only if a support can add a second."""
    tables = (
        f"supports.{one}.{name}" for one in givers for name in design.tables(f"supports.{one}")
    )
    adding = (table for table in tables if "roll" in design.values[f"{table}.dice"])
    matters = dice > 1 or any(unit in design.values[f"{table}.to"] for table in adding)
    return "bestDie" in design[f"{unit}.flags"] or (matters and design["combat.bestDie"])


def _targets(design: Design, unit: str, enemies: Sequence[str], role: Role) -> tuple[Kinds, Kinds]:
    """What a unit's ordinary fire may hit, without and with a friendly destroyer."""
    flags, barred = design[f"{unit}.flags"], design[f"{unit}.cannotTarget"]
    spared, flies = (
        {"infrastructure", f"suicideOn{role.title()}"},
        design[f"{unit}.domain"] == "air",
    )

    def legal(enemy: str) -> bool:
        too_high = "cannotHitAir" in flags and design[f"{enemy}.domain"] == "air"
        return spared.isdisjoint(design[f"{enemy}.flags"]) and enemy not in barred and not too_high

    def hidden(enemy: str) -> bool:
        from_air = flies and "hiddenFromAir" in design[f"{enemy}.flags"]
        return from_air or unit in design[f"{enemy}.cannotBeTargetedBy"]

    found = _those(enemies, legal)
    return found - _those(enemies, hidden), found


def is_aa_target(values: Design | Mapping[str, Any], unit: str, enemy: str) -> bool:
    listed = values[f"{unit}.aaTargets"]
    return bool(values[f"{enemy}.domain"] == "air" if listed is None else enemy in listed)


def gun(design: Design, lineup: Lineup, unit: str, side: int) -> Gun | None:
    """A unit's anti-air, if it has any with a target here."""
    if lineup.place == "air":
        return None
    stat, enemies = f"{unit}.aa{ROLES[side].title()}", lineup.units(1 - side)
    reading = design if design.values[stat] else design.values
    targets = _those(enemies, lambda enemy: is_aa_target(reading, unit, enemy))
    if not targets or not design[stat]:
        return None
    flags, silencers = design[f"{unit}.flags"], design[f"{unit}.aaSilencedBy"]
    sides = design[f"{stat}Sides"] or design["combat.sides"]
    return Gun(
        volley=design[f"{unit}.aaType"],
        strength=limited(design[stat], sides),
        sides=sides,
        shots=design[f"{unit}.aaShots"],
        rounds=design[f"{unit}.aaRounds"],
        overstacks="aaOverstacks" in flags,
        damages="aaDamages" in flags,
        suicide_on_hit="suicideOnHit" in flags,
        targets=targets,
        silenced_by=_those(enemies, silencers.__contains__),
    )


def bombarding(design: Design, fight: Fight, lineup: Lineup) -> dict[str, Firers]:
    """The ships that fire. Under a cap of one for each land unit, those are the strongest."""
    ships, sides = {}, design["combat.sides"]
    named = [one.unit for one in fight.support]
    for unit in dict.fromkeys(named):
        if "bombards" not in design[f"{unit}.flags"]:
            raise NoAnswer(f"{design.name(unit)} cannot give support: it does not bombard.")
        strength, givers = design[f"{unit}.bombard"] or design[f"{unit}.attack"], []
        if design["combat.engineQuirks"]:
            strength += sum(design.get(f"terrains.{t}.attack.{unit}") or 0 for t in lineup.terrains)
            givers = [*lineup.units(0), *lineup.units(1)]
        dice = design[f"{unit}.attackRolls"]
        best_die = _best_die(design, unit, dice, givers)
        ships[unit] = Firers(strength, dice, best_die, named.count(unit))
    if not ships or not design["combat.bombardCap"]:
        return ships
    ashore = [one for one in lineup.sides[0] if design[f"{one.unit}.domain"] == "land"]
    room = sum(one.opening for one in [one for one in ashore if one.landed] or ashore)
    for unit in sorted(ships, key=lambda one: -ships[one].power(sides)):
        ships[unit] = ships[unit]._replace(units=min(room, ships[unit].units))
        room -= ships[unit].units
    return ships


def _shelled(design: Design, lineup: Lineup, ship: str) -> Kinds:
    enemies = lineup.units(1)
    if design["combat.engineQuirks"]:
        return _those(enemies, lambda one: "infrastructure" not in design[f"{one}.flags"])
    return _targets(design, ship, enemies, "defense")[0]
