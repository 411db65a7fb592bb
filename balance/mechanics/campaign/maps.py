"""A campaign's map as data: cities, and links between them. It is written, or else generated."""

from collections.abc import Callable, Mapping
from itertools import combinations
from math import ceil, dist
from random import Random
from typing import Annotated, Any, Literal

from pydantic import Field

from balance.design.design import Design
from balance.design.errors import Faults, bad_input, quote, unknown, whole
from balance.design.schema import Distinct, Identifier, Line, Record, validated
from balance.mechanics.supply.values import open_ground

MOST_CITIES = 60
# Of the neutral cities: the smallest class, the reference city and the largest class.
_CLASS_WEIGHTS = (4, 3, 1)
_JITTER = 0.15

Point = tuple[float, float]
Coordinate = Annotated[int, Field(ge=-10_000, le=10_000)]


class MapCity(Record):
    """`at` is only for drawing. A city is coastal if it has a link by sea."""

    kind: Identifier | None = Field(default=None, alias="class")
    at: Annotated[list[Coordinate], Field(min_length=2, max_length=2)] | None = None
    industry: int | None = None
    traits: list[Identifier] = Field(default_factory=list)


class MapLink(Record):
    between: Annotated[list[Line], Field(min_length=2, max_length=2), Distinct]
    length: int = Field(ge=1, le=1_000)
    terrain: Identifier | None = None
    by: Literal["land", "sea"] = "land"


class CampaignMap(Record):
    capitals: Annotated[list[Line], Field(min_length=2, max_length=2), Distinct]
    cities: dict[Line, MapCity] = Field(max_length=MOST_CITIES)
    links: list[MapLink] = Field(max_length=10 * MOST_CITIES)


def read_map(design: Design, tables: Mapping[str, Any]) -> CampaignMap:
    # Links have no names, so each is read alone and a fault gives its number.
    faults, links = Faults(), tables.get("links")
    for number, link in enumerate(links if isinstance(links, list) else (), 1):
        with faults.at(f"link {number}"):
            validated(MapLink, link)
    faults.raise_any()
    board = validated(CampaignMap, tables)
    vet_map(design, board)
    return board


def vet_map(design: Design, board: CampaignMap) -> None:
    """Raise BadInput for every name that the map or the game lacks, and any city cut off."""
    faults = Faults()
    for name, city in board.cities.items():
        with faults.at(f"cities.{name}"):
            _vet_city(design, city)
    for name in board.capitals:
        with faults.at("capitals"):
            if name not in board.cities:
                raise unknown("city", name, board.cities)
    joined = set()
    for number, link in enumerate(board.links, 1):
        with faults.at(f"link {number}"):
            _vet_link(design, board, link)
            if (key := (frozenset(link.between), link.by)) in joined:
                raise bad_input("", f"these cities are already linked by {link.by}", "Remove one.")
            joined.add(key)
    faults.raise_any()
    reached = {board.capitals[0]}
    for _ in board.cities:
        reached.update(*(link.between for link in board.links if reached & {*link.between}))
    for name in (name for name in (board.capitals[1], *board.cities) if name not in reached):
        kind = "capital" if name in board.capitals else "city"
        cause = f"the {kind} {quote(name)} cannot be reached from {quote(board.capitals[0])}"
        raise bad_input("links", cause, "Add a link to it.")


def _vet_city(design: Design, city: MapCity) -> None:
    if city.kind and city.kind not in design.tables("cities"):
        raise unknown("city class", city.kind, design.tables("cities"), "class")
    if city.industry is not None:
        whole("industry", city.industry, 1, len(design.tables("ladder")))
    for trait in city.traits:
        if trait not in design.tables("traits"):
            raise unknown("city trait", trait, design.tables("traits"), "traits")


def _vet_link(design: Design, board: CampaignMap, link: MapLink) -> None:
    for name in link.between:
        if name not in board.cities:
            raise unknown("city", name, board.cities)
    if link.terrain and link.terrain not in design.tables("terrain"):
        raise unknown("terrain", link.terrain, design.tables("terrain"))
    passable = f"terrain.{link.terrain}.cost" in design
    if link.terrain and link.by == "land" and not passable:
        advice = 'Choose another terrain, or write by = "sea".'
        raise bad_input("", f"no unit can walk over {link.terrain}", advice)
    if link.by == "sea" and passable:
        raise bad_input("", f"no ship can sail over {link.terrain}", "Leave the terrain out.")


class _Mirrored:
    """A map under construction. City `n` of the west has its twin, `~n`, across the centre.

    Twins are alike, unless one seat is `poor` and so has the smallest cities on its side.
    """

    def __init__(self, design: Design, random: Random, poor: int | None) -> None:
        self.design, self.random, self.poor = design, random, poor
        self.points: dict[int, Point] = {}
        self.cities: dict[str, MapCity] = {}
        self.links: dict[frozenset[int], MapLink] = {}

    def grid(self, count: int, rows: int, spacing: int) -> list[int]:
        """Cities in columns from the capital's, in the far west, to the centre."""
        columns = ceil(count / rows)
        spots = [
            (column - columns + 0.5, row - (rows - 1) / 2)
            for column in range(columns)
            for row in sorted(range(rows), key=lambda row: abs(row - rows // 2), reverse=True)
        ][-count:]
        first = max((spot for spot in spots if spot[0] == spots[0][0]), key=spots.index)
        spots.sort(key=lambda spot: spot != first)
        return [self.city(*(self._jittered(part) * spacing for part in spot)) for spot in spots]

    def _jittered(self, value: float) -> float:
        return value + self.random.uniform(-_JITTER, _JITTER)

    def city(self, x: float, y: float) -> int:
        number, classes = len(self.points) // 2, self.design.tables("cities")
        choices = (classes[0], self.design["economy.referenceCity"], classes[-1])
        kind = self.random.choices(choices, _CLASS_WEIGHTS)[0] if number else classes[-1]
        traits = list(self.design.tables("traits")) if kind == classes[-1] else []
        for seat, (twin, sign) in enumerate(((number, 1), (~number, -1))):
            if number and self.poor is not None:
                kind, traits = choices[0] if seat == self.poor else choices[1], []
            self.points[twin] = x * sign, y * sign
            at = [round(part) for part in self.points[twin]]
            self.cities[_name(twin)] = MapCity.model_construct(kind=kind, at=at, traits=traits)
        return number

    def join_neighbours(self, numbers: list[int], spacing: int, by: Literal["land", "sea"]) -> None:
        for a, b in combinations([*numbers, *(~number for number in numbers)], 2):
            across, up = (abs(p - q) for p, q in zip(self.points[a], self.points[b], strict=True))
            if sorted((round(across / spacing), round(up / spacing))) == [0, 1]:
                self.join(a, b, by)

    def join(self, a: int, b: int, by: Literal["land", "sea"]) -> None:
        if frozenset((a, b)) in self.links:
            return
        length, terrain = max(1, round(dist(self.points[a], self.points[b]))), None
        if by == "land" and self.random.randrange(1000) < self.design["campaign.roughLinks"]:
            terrain = _rough_ground(self.design)
        for ends in ((a, b), (~a, ~b)):
            self.links[frozenset(ends)] = MapLink.model_construct(
                between=list(map(_name, ends)), length=length, terrain=terrain, by=by
            )

    def finished(self) -> CampaignMap:
        return CampaignMap.model_construct(
            capitals=[_name(0), _name(~0)], cities=self.cities, links=list(self.links.values())
        )


def _name(number: int) -> str:
    return f"W{number + 1}" if number >= 0 else f"E{~number + 1}"


def _rough_ground(design: Design) -> str:
    """The easiest terrain after open ground, if there is any."""
    costs = {name: design.get(f"terrain.{name}.cost") or 0 for name in design.tables("terrain")}
    rough = [name for name, cost in costs.items() if cost > costs[open_ground(design)]]
    return min(rough, key=costs.__getitem__, default=open_ground(design))


def continent(design: Design, random: Random, poor: int | None = None) -> CampaignMap:
    """Three rows of cities, each linked by land to those beside it."""
    board, spacing = _Mirrored(design, random, poor), design["campaign.spacing"]
    board.join_neighbours(board.grid(design["campaign.cities"] // 2, 3, spacing), spacing, "land")
    return board.finished()


def archipelago(design: Design, random: Random, poor: int | None = None) -> CampaignMap:
    """Two rows of islands, each with one port, and the other cities inland of those."""
    board, half = _Mirrored(design, random, poor), design["campaign.cities"] // 2
    crossing, spacing = design["campaign.crossing"], design["campaign.spacing"]
    ports = board.grid(half // 2, 2, crossing)
    board.join_neighbours(ports, crossing, "sea")
    for port in (ports + ports)[: half - len(ports)]:
        x, y = board.points[port]
        # A second city on the capital's island lies behind it, and the others outward.
        behind = len(board.points) == 4 * len(ports)
        inland = (x - spacing, y) if behind else (x, y + (spacing if y > 0 else -spacing))
        board.join(port, board.city(*inland), "land")
    return board.finished()


GENERATE: dict[str, Callable[[Design, Random, int | None], CampaignMap]] = {
    "continent": continent,
    "archipelago": archipelago,
}
