"""The supports that bear on a fight, read from the rules and put in order of precedence."""

from collections.abc import Collection, Iterator, Sequence

from balance.design.design import Design
from balance.systems.stack.battle import SupportBonus
from balance.systems.stack.lineup import ROLES, Lineup
from balance.systems.stack.rules import Role
from balance.systems.stack.supports import ANTI_AIR, ORDINARY

Ranked = tuple[tuple[int, ...], SupportBonus]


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
    for name in design.tables(f"supports.{giver}") if recipients else ():
        table = f"supports.{giver}.{name}"
        if all(one.intersection(design[f"{table}.{key}"]) for key, one in wanted.items()):
            yield table


def supports(
    design: Design,
    lineup: Lineup,
    side: int,
    faction: str,
    wanted: Collection[str] = (*ORDINARY, *ANTI_AIR),
    *,
    recipients: Sequence[str] | None = None,
) -> tuple[SupportBonus, ...]:
    """Dice go before strength, a large effect before a small one, and a narrow rule first."""
    if recipients is None:
        recipients = lineup.units(side if faction == "allied" else 1 - side)
    found: list[Ranked] = []
    for giver, unit in enumerate(() if lineup.place == "air" else lineup.units(side)):
        for table in support_tables(design, unit, recipients, ROLES[side], faction, wanted):
            to, effects = design[f"{table}.to"], frozenset(design[f"{table}.dice"])
            numbers = (design[f"{table}.{key}"] for key in ("bonus", "number", "label", "limit"))
            kinds = frozenset(index for index, one in enumerate(recipients) if one in to)
            rule = SupportBonus(giver, kinds, effects, *numbers)
            if design["combat.engineQuirks"]:
                found += _as_in_engine(design, table, unit, rule, faction)
            else:
                adds_no_dice = effects.isdisjoint({"roll", "aaRoll"})
                found.append(((adds_no_dice, -abs(rule.bonus), len(to)), rule))
    return tuple(rule for _, rule in sorted(found, key=lambda one: one[0]) if rule.number)


def _as_in_engine(
    design: Design, table: str, giver: str, rule: SupportBonus, faction: str
) -> Iterator[Ranked]:
    """Each effect has its own supply and limit, and of equal rules the strongest giver's leads."""
    role = "defense" if "defense" in design[f"{table}.side"] else "attack"
    power = min(design[f"{giver}.{role}"], design["combat.sides"]) * design[f"{giver}.{role}Rolls"]
    first = -rule.bonus if faction == "allied" else rule.bonus
    rank = (0 if "roll" in rule.effects else 1, first, len(design[f"{table}.to"]), -power)
    for effect in sorted(rule.effects):
        label = f"{rule.label} {effect}"
        yield rank, rule._replace(effects=frozenset([effect]), label=label, overshoots=True)
