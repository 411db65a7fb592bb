"""The Supplied, Extended and Isolated zones of a typed map."""

from dataclasses import asdict, dataclass
from typing import Any

from balance.design.design import Design
from balance.design.errors import bad_input, quote
from balance.design.provenance import Basis
from balance.mechanics.supply import assumptions, values
from balance.mechanics.supply.fill import Fill, Ground, Zone, fill
from balance.mechanics.supply.letters import DEPOT, GOAL, RAILHEAD
from balance.mechanics.supply.typed_map import Legend, TypedMap, read_map
from balance.result import Result

SIGNS = {Zone.SUPPLIED: "#", Zone.EXTENDED: "+", Zone.ISOLATED: ".", Zone.IMPASSABLE: "x"}


@dataclass(frozen=True)
class SupplySource:
    """A city or depot. `hops` counts its links to a city: 0 for a city, None if cut off."""

    kind: str
    row: int
    column: int
    railhead: bool
    reach: int
    reach_cost: int
    hops: int | None
    draws_on: tuple[int, int] | None

    @property
    def linked(self) -> bool:
        return self.hops is not None


@dataclass(frozen=True, eq=False, repr=False)
class SupplyMap(Result):
    """`model` lists the choices of ours that it rests on; `basis` lists the values."""

    legend: Legend
    typed: TypedMap
    ground: Ground
    reading: str
    zones: bytes
    sources: tuple[SupplySource, ...]
    model: tuple[str, ...]
    basis: Basis

    @property
    def tiles(self) -> dict[str, int]:
        """How many tiles are supplied, extended, isolated and impassable."""
        return {zone.word: self.zones.count(zone) for zone in SIGNS}

    @property
    def depots(self) -> tuple[SupplySource, ...]:
        return tuple(source for source in self.sources if source.kind == values.DEPOT_SOURCE)

    @property
    def has_goal(self) -> bool:
        return GOAL in self.typed.letters

    @property
    def assumes(self) -> tuple[str, ...]:
        return self.basis.assumed

    def zone(self, row: int, column: int) -> str:
        """The zone of a tile, counting rows and columns from 1."""
        typed = self.typed
        for name, given, most in (("row", row, typed.height), ("column", column, typed.width)):
            if isinstance(given, bool) or not hasattr(given, "__index__") or not 0 < given <= most:
                raise bad_input("", f"the map has no {name} {quote(given)}", f"Use 1 to {most}.")
        return Zone(self.zones[(row - 1) * typed.width + column - 1]).word

    def as_json(self) -> dict[str, Any]:
        signs, width = "".join(SIGNS[Zone(zone)] for zone in self.zones), self.typed.width
        return {
            "reading": self.reading,
            "rows": self.typed.height,
            "columns": width,
            "tiles": self.tiles,
            "zones": [signs[start : start + width] for start in range(0, len(signs), width)],
            "sources": [asdict(source) | {"linked": source.linked} for source in self.sources],
            "model": list(self.model),
            "assumes": list(self.assumes),
        }


def supply_map(design: Design, terrain: str, *, reading: str | None = None) -> SupplyMap:
    """Fill a typed map from its cities, and on through the depots that they reach."""
    design = design.recording()
    reading = values.chosen_reading(design, reading)
    legend = values.legend(design)
    typed = read_map(terrain, legend)
    ground = _ground(design, typed, legend)
    kinds = {**dict(legend.cities), DEPOT: values.DEPOT_SOURCE}
    tiles = typed.find("".join(kinds))
    depots = set(typed.find(DEPOT))
    railheads = {tile for tile in tiles if tile not in depots and RAILHEAD in typed.beside(tile)}
    reaches = {t: values.reach_of(design, kinds[typed.letters[t]], t in railheads) for t in tiles}
    budgets = {tile: values.budget(design, reach, reading) for tile, reach in reaches.items()}
    filled = fill(
        ground,
        tuple(item for item in budgets.items() if item[0] not in depots),
        tuple(item for item in budgets.items() if item[0] in depots),
    )
    sources = tuple(
        SupplySource(
            kinds[typed.letters[tile]],
            *typed.place(tile),
            tile in railheads,
            reaches[tile],
            budgets[tile].supplied_cost,
            *(_link(filled, typed, tile) if tile in depots else (0, None)),
        )
        for tile in tiles
    )
    model = assumptions.of_a_map(design, ground, has_depots=bool(depots))
    return SupplyMap(legend, typed, ground, reading, filled.zones, sources, model, design.basis())


def _ground(design: Design, typed: TypedMap, legend: Legend) -> Ground:
    names, beneath = dict(legend.terrain), values.open_ground(design)
    # Terrain that is not on the map is not read, so its cost cannot mark the result as assumed.
    costs = {
        letter: values.entry_cost(design, names.get(letter, beneath))
        for letter in legend.meanings
        if letter in typed.letters
    }
    # In a single row or column there is no diagonal to rule on.
    neighbours = design.get("supply.neighbours") if min(typed.width, typed.height) > 1 else None
    return Ground(typed.width, tuple(map(costs.__getitem__, typed.letters)), neighbours or 8)


def _link(filled: Fill, typed: TypedMap, depot: int) -> tuple[int | None, tuple[int, int] | None]:
    link = filled.links.get(depot)
    return (link.hops, typed.place(link.source)) if link else (None, None)
