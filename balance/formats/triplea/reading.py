"""From a map's bytes to a stack game's units and rules, under ids."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from balance.design.validation import Schema
from balance.formats.triplea import bonuses, changes
from balance.formats.triplea.chart import Chart
from balance.formats.triplea.document import read_document
from balance.formats.triplea.prices import set_prices
from balance.formats.triplea.production import Production
from balance.formats.triplea.remarks import EVERY_BATTLE, Remarks, line
from balance.formats.triplea.technology import Technologies
from balance.formats.triplea.triggers import Triggers
from balance.formats.triplea.units import MapUnit, add_marks, read_settings, stack_units
from balance.formats.triplea.variants import Ids, as_tables
from balance.store import ids
from balance.systems.stack.roster import CONDITIONS

SYSTEM = "stack"


@dataclass(frozen=True)
class Map:
    """`rules` has the sections of rules.toml, and `combat_lines` the line of each stated rule.

    `variants` has the tables of each, and `improved` the paths that a starting technology adds to.
    `on_sale` are the units that the player can buy at the start.
    """

    title: str
    player: str
    units: Mapping[str, MapUnit]
    rules: Mapping[str, Any]
    combat_lines: Mapping[str, int]
    remarks: Remarks
    variants: Mapping[str, Mapping[str, Any]]
    improved: Collection[str]
    on_sale: Collection[str]


def read_map(data: bytes, player: str | None, schema: Schema) -> Map:
    remarks = Remarks()
    game = read_document(data, remarks.warn)
    chart = Chart.of(game, remarks)
    production = Production(chart)
    player = production.player(player)
    combat, combat_lines = chart.properties.combat(game)
    settings = read_settings(chart)
    units = stack_units(chart, settings, combat["sides"])
    owners = production.owners(player)
    supports = bonuses.read_supports(chart, settings, owners)
    terrains = bonuses.read_terrains(chart)
    unit_ids = _ids(chart.units, ids.reserved(schema), "unit", remarks)
    terrain_ids = _ids(terrains, tuple(CONDITIONS), "terrain", remarks)
    set_prices(chart, production, player, settings, units)
    givers = {one.giver for one in supports if one.is_active}
    add_marks(chart, settings, units, givers, production.fielded())
    technologies = Technologies(chart, settings)
    advances, improved = technologies.apply(units, supports, owners)
    triggers = Triggers(chart, settings, units, supports, terrains, owners, schema.defaults)
    known = Ids(unit_ids, terrain_ids, _support_keys(supports, unit_ids))
    changers = [*advances, *technologies.of_prices(production, owners), *triggers.variants()]
    variants = as_tables(changers, known)
    switched = {index for one in changers for index in one.supports}
    changes.tell_of_prices(chart, production, settings, units, owners)
    changes.tell_of_rules(chart, settings)
    tables: dict[str, dict[str, Any]] = {}
    for index, (support, (giver, key)) in enumerate(zip(supports, known.supports, strict=True)):
        # One that only a trigger switches on waits with no recipients.
        table = support.table if support.is_active else support.table | {"number": 0}
        if support.is_active or index in switched:
            tables.setdefault(giver, {})[key] = known.within(table)
    rules = {
        "combat": combat | {"unmodelled": remarks.unmodelled(EVERY_BATTLE)},
        "terrains": {
            terrain_ids[name]: {"says": line(name)}
            | {role: {unit_ids[u]: n for u, n in its.items() if n} for role, its in roles.items()}
            for name, roles in terrains.items()
        },
        "supports": tables,
    }
    for name, unit in units.items():
        unit.set("id", unit_ids[name], None)
        unit.set("name", line(name), chart.units[name])
        unit.fields |= known.within(unit.fields)
        if unmodelled := remarks.unmodelled(name):
            unit.set("unmodelled", unmodelled, None)
    title = next((line(tag.get("name")) for tag in game.all("info")), "")
    by_id = {unit_ids[name]: unit for name, unit in units.items()}
    paths = {f"{unit_ids[unit]}.{stat}" for unit, stat in improved}
    on_sale = {unit_ids[unit] for rule in production.frontier(player) for unit in rule.units}
    return Map(title, player, by_id, rules, combat_lines, remarks, variants, paths, on_sale)


def _ids(names: Iterable[str], taken: Iterable[str], kind: str, remarks: Remarks) -> dict[str, str]:
    labels = list(names)
    stems = [ids.stem(label, kind) for label in labels]
    found = dict(zip(labels, ids.distinct(labels, stems, taken), strict=True))
    for (name, given), stem in zip(found.items(), stems, strict=True):
        if given != stem:
            what = f"A {kind} whose id is taken gets a suffix"
            remarks.warn(what, f"{name} is {given}")
    return found


def _support_keys(
    supports: Sequence[bonuses.Support], unit_ids: Mapping[str, str]
) -> list[tuple[str, str]]:
    """Each support's giver and name. Those in force have the first choice of names."""
    by_giver: dict[str, list[int]] = {}
    for index in sorted(range(len(supports)), key=lambda at: not supports[at].is_active):
        by_giver.setdefault(unit_ids[supports[index].giver], []).append(index)
    keys: dict[int, tuple[str, str]] = {}
    for giver, its in by_giver.items():
        labels = [supports[index].name for index in its]
        names = ids.distinct(labels, [ids.stem(label, "support") for label in labels], ["says"])
        keys |= {index: (giver, name) for index, name in zip(its, names, strict=True)}
    return [keys[index] for index in range(len(supports))]
