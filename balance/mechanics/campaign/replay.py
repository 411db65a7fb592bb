"""One game of a tournament, kept turn by turn."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from balance.design.design import Design
from balance.design.errors import whole
from balance.design.provenance import Basis
from balance.mechanics.campaign.maps import CampaignMap
from balance.mechanics.campaign.pieces import Piece
from balance.mechanics.campaign.play import conqueror, leader, turns_of
from balance.mechanics.campaign.results import basis_of
from balance.mechanics.campaign.tournament import MOST_GAMES, Tournament
from balance.mechanics.campaign.world import CampaignEvent, World
from balance.result import Result


class CitySnapshot(NamedTuple):
    """`owner` is a seat, or 2 for a neutral. `units` are hits by each unit's number."""

    name: str
    owner: int
    industry: int
    units: dict[int, int]


class ColumnSnapshot(NamedTuple):
    """`along` is the share of its route that it has covered."""

    owner: int
    origin: str
    target: str
    along: float
    afloat: bool
    units: dict[int, int]


class TurnSnapshot(NamedTuple):
    cities: tuple[CitySnapshot, ...]
    columns: tuple[ColumnSnapshot, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Replay(Result):
    """`turns[n]` is the map after turn n, and `kinds[n]` the id of the unit numbered n."""

    design: Design
    board: CampaignMap
    players: tuple[str, ...]
    turns: tuple[TurnSnapshot, ...]
    log: tuple[CampaignEvent, ...]
    kinds: tuple[str, ...]
    winner: int | None
    by_conquest: bool
    basis: Basis
    shown: int | None = None

    def at(self, turn: int) -> "Replay":
        """The same game, drawn after a turn and with that turn's events alone."""
        return replace(self, shown=whole("turn", turn, 0, len(self.turns) - 1))

    def as_json(self) -> dict[str, Any]:
        return {
            "events": [event._asdict() for event in self.log],
            "players": list(self.players),
            "winner": self.winner,
            "by_conquest": self.by_conquest,
            "turns": len(self.turns) - 1,
            "units": list(self.kinds),
            "map": self.board.model_dump(by_alias=True, exclude_none=True),
            "assumes": list(self.basis.assumed),
        }


def replay(tournament: Tournament, number: int) -> Replay:
    """Games are numbered from 1."""
    setup = tournament.setup(whole("replay", number, 1, MOST_GAMES) - 1)
    world = tournament.world(tournament.design, setup)
    world.log = log = list[CampaignEvent]()
    turns = [_snapshot(world)]
    turns += (_snapshot(world) for _ in turns_of(world, [one.settings for one in setup.seated]))
    return Replay(
        design=tournament.design,
        board=world.board,
        players=tuple(one.name for one in setup.seated),
        turns=tuple(turns),
        log=tuple(log),
        kinds=tuple(unit.type.id for unit in world.all_units),
        winner=leader(world),
        by_conquest=conqueror(world) is not None,
        basis=basis_of(tournament),
    )


def _snapshot(world: World) -> TurnSnapshot:
    def hits(*units: Piece) -> dict[int, int]:
        return {unit.number: unit.hits for unit in units}

    cities = (
        CitySnapshot(c.name, c.owner, c.plant.industry, hits(*c.troops, *c.ships, *c.planes))
        for c in world.cities.values()
    )
    columns = (
        ColumnSnapshot(
            one.owner,
            one.route.origin.name,
            one.route.target.name,
            1 - one.left / one.route.cost,
            one.afloat,
            hits(*one.troops, *one.ships),
        )
        for one in (*world.columns[0], *world.columns[1])
    )
    return TurnSnapshot(tuple(cities), tuple(columns))
