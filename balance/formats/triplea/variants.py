"""What a technology or a trigger changes, as a variant of the imported game."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from balance.store import ids
from balance.systems.stack.units import NAMING

MOST_VARIANTS = 300


@dataclass
class MapVariant:
    """New values by the map's names: of units, of supports by number, and of terrains by role."""

    name: str
    says: str
    units: dict[str, dict[str, Any]] = field(default_factory=dict)
    supports: dict[int, dict[str, Any]] = field(default_factory=dict)
    terrains: dict[tuple[str, str], dict[str, int]] = field(default_factory=dict)

    @property
    def changes(self) -> str:
        """The same for two variants that do the same, and empty for one that does nothing."""
        parts = self.units, self.supports, self.terrains
        return "".join(repr(item) for part in parts for item in sorted(part.items()) if item[1])


@dataclass(frozen=True)
class Ids:
    """The game's id for each of the map's units and terrains, and each support's two keys."""

    units: Mapping[str, str]
    terrains: Mapping[str, str]
    supports: Sequence[tuple[str, str]]

    def within(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        """A unit's or a support's fields, with ids in place of the names that they list."""
        return {
            key: [self.units[unit] for unit in value] if key in (*NAMING, "to") else value
            for key, value in fields.items()
        }


def as_tables(variants: Iterable[MapVariant], known: Ids) -> dict[str, dict[str, Any]]:
    """The tables of each variant that changes anything, by the name of its file."""
    kept = [one for one in variants if one.changes]
    labels = [f"{one.name} {number}" for number, one in enumerate(kept)]
    stems = [ids.stem(one.name, "variant")[:60] for one in kept]
    names = ids.distinct(labels, stems, ["dice", "low_luck"])
    return {
        name.replace("_", "-"): _tables(one, known) for name, one in zip(names, kept, strict=True)
    }


def _tables(variant: MapVariant, known: Ids) -> dict[str, Any]:
    tables: dict[str, Any] = {"says": variant.says}
    for unit, fields in variant.units.items():
        tables[known.units[unit]] = known.within({k: v for k, v in fields.items() if v is not None})
        if unset := [f"{known.units[unit]}.{key}" for key, v in fields.items() if v is None]:
            tables.setdefault("unset", []).extend(unset)
    for index, fields in variant.supports.items():
        giver, name = known.supports[index]
        tables.setdefault("supports", {}).setdefault(giver, {})[name] = known.within(fields)
    for (terrain, role), bonuses in variant.terrains.items():
        its = tables.setdefault("terrains", {}).setdefault(known.terrains[terrain], {})
        its[role] = {known.units[unit]: bonus for unit, bonus in bonuses.items()}
    return tables
