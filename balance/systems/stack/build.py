"""Turns values and a fight into a battle. Every read happens on the way here."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from balance.combat.fight import Fight, starting_hits
from balance.combat.outcome import SIDES
from balance.design.design import Design
from balance.design.errors import NoAnswer
from balance.systems.stack.battle import Army, Gun, Kind, Kinds, Shelling, StackBattle, SupportBonus
from balance.systems.stack.dice import Firers, limited
from balance.systems.stack.lineup import ROLES, Lineup, adjustments, strength_path
from balance.systems.stack.losses import in_order_of_loss
from balance.systems.stack.rules import Role
from balance.systems.stack.supports import ANTI_AIR, ORDINARY


def build_battle(design: Design, fight: Fight, lineup: Lineup) -> StackBattle:
    """Each rule is read only if it bears on these units, so that no result lists it idly."""
    sides = design["combat.sides"]
    attacker, defender = (_army(design, fight, lineup, side, sides) for side in (0, 1))
    guns = any(kind.gun for kind in (*attacker.kinds, *defender.kinds))
    cap, low_luck = design[f"combat.{lineup.place}Rounds"], design["combat.lowLuck"]
    strikers, destroyers = (
        [any(getattr(kind, trait) for kind in army.kinds) for army in (attacker, defender)]
        for trait in ("first_strike", "destroyer")
    )
    defender_first = strikers[1] and design["combat.defendersStrikeFirst"]
    foiled = destroyers[1], destroyers[0] or not defender_first
    battle = StackBattle(
        attacker,
        defender,
        sides,
        rounds=min(cap or fight.turns, fight.turns) if fight.turns else cap,
        shelling=_shelling(design, fight, lineup),
        shelled_answer=bool(fight.support) and design["combat.bombardReturnFire"],
        defender_strikes_first=defender_first,
        always_strike_first=any(strikers[side] and foiled[side] for side in (0, 1))
        and design["combat.strikeFirstAlways"],
        low_luck=low_luck,
        low_luck_aa=guns and (low_luck or design["combat.lowLuckAA"]),
        choose_aa_victims=guns and design["combat.chooseAACasualties"],
        helpless_are_lost=any(k.holds and (k.defenceless or not k.armed) for k in defender.kinds)
        and design["combat.transportsLast"],
    )
    attacker, defender = (
        in_order_of_loss(design, battle, list(lineup.sides[side]), side, given=fight.losses_given)
        for side in (0, 1)
    )
    return replace(battle, attacker=attacker, defender=defender)


def _those(units: Sequence[str], test: Callable[[str], object]) -> Kinds:
    return frozenset(index for index, unit in enumerate(units) if test(unit))


def _army(design: Design, fight: Fight, lineup: Lineup, side: int, sides: int) -> Army:
    units = list(lineup.sides[side])
    fighters = fight.side(SIDES[side])
    places = tuple(place for place, one in enumerate(fighters) if one.unit in lineup.sides[side])
    hits = {one: starting_hits(design, one) for one in dict.fromkeys(fighters) if one.unit in units}
    helps, hinders = (supports(design, lineup, side, faction) for faction in ("allied", "enemy"))
    givers = {units[rule.giver] for rule in (*helps, *hinders)}
    return Army(
        tuple(_kind(design, lineup, unit, side, sides, unit in givers) for unit in units),
        tuple(units.index(fighters[place].unit) for place in places),
        tuple(hits[fighters[place]] for place in places),
        places,
        len(fighters),
        helps,
        hinders,
    )


def firers(design: Design, lineup: Lineup, unit: str, side: int, sides: int) -> Firers:
    """A side's units of one type, with terrain and landing but no support."""
    role, dice = ROLES[side], design[f"{unit}.{ROLES[side]}Rolls"]
    strength = limited(design[strength_path(design, unit, role, lineup.place)], sides)
    strength += sum(design[path] for path in adjustments(design, lineup, unit, role))
    best_die = _best_die(design, unit, dice, chain(*lineup.sides))
    return Firers(strength, dice, best_die, lineup.sides[side][unit])


def _kind(design: Design, lineup: Lineup, unit: str, side: int, sides: int, gives: bool) -> Kind:
    role, enemies = ROLES[side], list(lineup.sides[1 - side])
    flags, in_the_air = design[f"{unit}.flags"], lineup.place == "air"
    printed = design[strength_path(design, unit, role, lineup.place)]
    strength, dice, best_die, _ = firers(design, lineup, unit, side, sides)
    targets, found = _targets(design, unit, enemies, ROLES[1 - side])
    hidden = (
        "evades" in flags
        and any(design[f"{enemy}.domain"] == "air" for enemy in enemies)
        and ("hiddenFromAir" in flags or design[f"{unit}.cannotBeTargetedBy"])
    )
    strikes_first = "firstStrike" in flags or f"firstStrikeOn{role.title()}" in flags
    return Kind(
        strength=strength,
        dice=dice,
        best_die=best_die,
        targets=targets,
        targets_found=found,
        gun=gun(design, lineup, unit, side),
        holds="infrastructure" not in flags,
        armed=gives or bool(dice and max(printed, strength) > 0),
        air=design[f"{unit}.domain"] == "air",
        first_strike=strikes_first and not in_the_air,
        destroyer="destroyer" in flags,
        submerges=bool(hidden and design["combat.submerge"]),
        defenceless="defenceless" in flags and design["combat.transportsLast"],
        suicide=f"suicideOn{role.title()}" in flags and not in_the_air,
        suicide_on_hit="suicideOnHit" in flags,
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


def gun(design: Design, lineup: Lineup, unit: str, side: int) -> Gun | None:
    """A unit's anti-air, if it has any with a target here."""
    if lineup.place == "air":
        return None
    stat, enemies = f"{unit}.aa{ROLES[side].title()}", list(lineup.sides[1 - side])
    listed = (design if design.values[stat] else design.values)[f"{unit}.aaTargets"]
    targets = _those(
        enemies, lambda one: design[f"{one}.domain"] == "air" if listed is None else one in listed
    )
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


def support_tables(
    design: Design,
    giver: str,
    recipients: Sequence[str],
    role: Role,
    faction: str,
    effects: Collection[str],
) -> Iterator[str]:
    """The paths of a giver's supports that have one of these effects on any of these units."""
    wanted: dict[str, set[str]] = {"side": {role}, "faction": {faction}}
    wanted |= {"to": set(recipients), "dice": set(effects)}
    for name in design.tables(f"supports.{giver}"):
        table = f"supports.{giver}.{name}"
        if all(one.intersection(design[f"{table}.{key}"]) for key, one in wanted.items()):
            yield table


def supports(
    design: Design,
    lineup: Lineup,
    side: int,
    faction: str,
    wanted: Collection[str] = (*ORDINARY, *ANTI_AIR),
) -> tuple[SupportBonus, ...]:
    """Dice go before strength, a large effect before a small one, and a narrow rule first."""
    recipients, found = list(lineup.sides[side if faction == "allied" else 1 - side]), []
    for giver, unit in enumerate(() if lineup.place == "air" else lineup.sides[side]):
        for table in support_tables(design, unit, recipients, ROLES[side], faction, wanted):
            to, effects = design[f"{table}.to"], frozenset(design[f"{table}.dice"])
            numbers = (design[f"{table}.{key}"] for key in ("bonus", "number", "label", "limit"))
            rule = SupportBonus(giver, _those(recipients, to.__contains__), effects, *numbers)
            found.append(
                ((effects.isdisjoint({"roll", "aaRoll"}), -abs(rule.bonus), len(to)), rule)
            )
    return tuple(rule for _, rule in sorted(found, key=lambda one: one[0]) if rule.number)


def bombarding(design: Design, fight: Fight, lineup: Lineup) -> dict[str, Firers]:
    """The ships that fire. Under a cap of one for each land unit, those are the strongest."""
    ships, sides = {}, design["combat.sides"]
    for unit, count in Counter(one.unit for one in fight.support).items():
        if "bombards" not in design[f"{unit}.flags"]:
            raise NoAnswer(f"{design.name(unit)} cannot give support: it does not bombard.")
        strength = limited(design[f"{unit}.bombard"] or design[f"{unit}.attack"], sides)
        dice = design[f"{unit}.attackRolls"]
        ships[unit] = Firers(strength, dice, _best_die(design, unit, dice), count)
    if not ships or not design["combat.bombardCap"]:
        return ships
    room = sum(n for unit, n in lineup.sides[0].items() if design[f"{unit}.domain"] == "land")
    for unit in sorted(ships, key=lambda one: -ships[one].power(sides)):
        ships[unit] = ships[unit]._replace(units=min(room, ships[unit].units))
        room -= ships[unit].units
    return ships


def _shelling(design: Design, fight: Fight, lineup: Lineup) -> tuple[Shelling, ...]:
    return tuple(
        Shelling(*ships, _targets(design, unit, list(lineup.sides[1]), "defense")[0])
        for unit, ships in bombarding(design, fight, lineup).items()
        if ships.units
    )
