"""From a map's bytes to a stack game's units and rules, under ids."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from balance.design.validation import Schema
from balance.formats.triplea import bonuses
from balance.formats.triplea.changes import Changes
from balance.formats.triplea.chart import Chart
from balance.formats.triplea.document import read_document
from balance.formats.triplea.prices import set_prices
from balance.formats.triplea.production import Production
from balance.formats.triplea.remarks import EVERY_BATTLE, Remarks, line
from balance.formats.triplea.units import MapUnit, read_settings, stack_units
from balance.store import ids
from balance.systems.stack.roster import CONDITIONS
from balance.systems.stack.units import NAMING

SYSTEM = "stack"


@dataclass(frozen=True)
class Map:
    """`rules` has the sections of rules.toml, and `combat_lines` the line of each stated rule."""

    title: str
    player: str
    units: Mapping[str, MapUnit]
    rules: Mapping[str, Any]
    combat_lines: Mapping[str, int]
    remarks: Remarks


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
    changes = Changes(chart, production, settings, units, owners)
    changes.tell(supports)
    bonuses.improve(chart, supports, owners, changes.holders(bonuses.IMPROVED_ARTILLERY))
    rules = {
        "combat": combat | {"unmodelled": remarks.unmodelled(EVERY_BATTLE)},
        "terrains": {
            terrain_ids[name]: {"says": line(name)}
            | {role: {unit_ids[u]: n for u, n in its.items() if n} for role, its in roles.items()}
            for name, roles in terrains.items()
        },
        "supports": _support_tables(supports, unit_ids),
    }
    for name, unit in units.items():
        unit.set("id", unit_ids[name], None)
        unit.set("name", line(name), chart.units[name])
        for field in unit.fields.keys() & NAMING:
            unit.fields[field] = [unit_ids[other] for other in unit.fields[field]]
        if unmodelled := remarks.unmodelled(name):
            unit.set("unmodelled", unmodelled, None)
    title = next((line(tag.get("name")) for tag in game.all("info")), "")
    by_id = {unit_ids[name]: unit for name, unit in units.items()}
    return Map(title, player, by_id, rules, combat_lines, remarks)


def _ids(names: Iterable[str], taken: Iterable[str], kind: str, remarks: Remarks) -> dict[str, str]:
    labels = list(names)
    stems = [ids.stem(label, kind) for label in labels]
    found = dict(zip(labels, ids.distinct(labels, stems, taken), strict=True))
    for (name, given), stem in zip(found.items(), stems, strict=True):
        if given != stem:
            what = f"A {kind} whose id is taken gets a suffix"
            remarks.warn(what, f"{name} is {given}")
    return found


def _support_tables(
    supports: Iterable[bonuses.Support], unit_ids: Mapping[str, str]
) -> dict[str, dict[str, Any]]:
    by_giver: dict[str, list[bonuses.Support]] = {}
    for support in supports:
        by_giver.setdefault(unit_ids[support.giver], []).append(support)
    tables = {}
    for giver, its in by_giver.items():
        labels = [support.name for support in its]
        names = ids.distinct(labels, [ids.stem(label, "support") for label in labels], ["says"])
        tables[giver] = {
            name: one.table | {"to": [unit_ids[unit] for unit in one.table["to"]]}
            for name, one in zip(names, its, strict=True)
        }
    return tables
