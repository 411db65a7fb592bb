"""Many games between players. Each depends on its number alone, so any worker can play it."""

from bisect import bisect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, combinations_with_replacement
from random import Random
from typing import NamedTuple

from balance.analysis.sweep.run import answers
from balance.design.design import Design
from balance.design.errors import at, bad_input, quote, whole
from balance.design.names import named, split
from balance.mechanics.campaign import GENERATORS, RANDOM
from balance.mechanics.campaign.maps import GENERATE, CampaignMap, read_map, vet_map
from balance.mechanics.campaign.metrics import Counts, counts_of, points
from balance.mechanics.campaign.model import CampaignModel, require_campaign
from balance.mechanics.campaign.play import conqueror, leader, turns_of
from balance.mechanics.campaign.rules import PlayerSettings
from balance.mechanics.campaign.world import World
from balance.progress import progress_bar

MOST_GAMES = 1_000_000
WRITTEN = "the written map"

model_of = lru_cache(maxsize=4)(CampaignModel)


class CampaignPlayer(NamedTuple):
    """A player without settings acts by chance."""

    name: str
    settings: PlayerSettings | None


class WorkerOptions(NamedTuple):
    """Where games are played, and who is told how many are done."""

    workers: int | None = None
    scheduler: str | None = None
    progress: Callable[[int, int], None] | None = None


class GameSetup(NamedTuple):
    """One game of a tournament. `seat` is where the pairing's first player sits."""

    pairing: tuple[CampaignPlayer, CampaignPlayer]
    seat: int
    map_name: str
    seed: str

    @property
    def seated(self) -> tuple[CampaignPlayer, CampaignPlayer]:
        return self.pairing[self.seat], self.pairing[1 - self.seat]


@dataclass(frozen=True, eq=False)
class Tournament:
    """Games go to each pairing in turn, then to each seat, and then to each kind of map.

    Each game is played again on the `reference`, if there is one. With `same_seeds` every pairing
    has the same maps. If `lopsided`, the first player's neutrals are all of the smallest class,
    and the other's are all reference cities.
    """

    design: Design
    pairings: tuple[tuple[CampaignPlayer, CampaignPlayer], ...]
    games: int
    seed: int | str
    preset: str | None = None
    maps: tuple[str, ...] | CampaignMap = GENERATORS
    reference: Design | None = None
    same_seeds: bool = False
    lopsided: bool = False

    @property
    def map_names(self) -> tuple[str, ...]:
        return self.maps if isinstance(self.maps, tuple) else (WRITTEN,)

    def setup(self, number: int) -> GameSetup:
        nth, pairing = divmod(number, len(self.pairings))
        map_name = self.map_names[nth // 2 % len(self.map_names)]
        seed = f"{self.seed} {nth if self.same_seeds else number}"
        return GameSetup(self.pairings[pairing], nth % 2, map_name, seed)

    def world(self, design: Design, setup: GameSetup) -> World:
        board = self.maps
        if isinstance(board, tuple):
            poor = setup.seat if self.lopsided else None
            board = GENERATE[setup.map_name](design, Random(f"map {setup.seed}"), poor)
        return World(model_of(design, self.preset), board, Random(setup.seed))

    def play(self, number: int) -> tuple[Counts, Counts]:
        setup = self.setup(number)
        counts = self._counts(self.design, setup)
        if self.reference is None:
            return counts, {}
        # A variant may change the players too.
        first, second = (read_player(self.reference, one.name) for one in setup.pairing)
        return counts, self._counts(self.reference, setup._replace(pairing=(first, second)))

    def _counts(self, design: Design, setup: GameSetup) -> Counts:
        world, early_leader = self.world(design, setup), None
        for turn in turns_of(world, [one.settings for one in setup.seated]):
            if turn == design["campaign.leaderTurn"]:
                early_leader = leader(world)
        winner, name = leader(world), score_name(setup.pairing)
        held = [len(cities) for cities in world.held]
        parts = (name, f"{name}.seat_{setup.seat + 1}", f"{name}.{setup.map_name}")
        return (
            counts_of(world, winner, early_leader)
            | {"conquests": (int(conqueror(world) is not None), 1)}
            | {cities_name(setup.pairing): (held[setup.seat], sum(held))}
            | dict.fromkeys(parts, points(setup.seat, winner))
        )


def score_name(pairing: Sequence[CampaignPlayer]) -> str:
    return f"score.{pairing[0].name}.{pairing[1].name}"


def cities_name(pairing: Sequence[CampaignPlayer]) -> str:
    """The first player's share of the cities that the two hold at the end."""
    return f"cities.{pairing[0].name}.{pairing[1].name}"


class _GameList:
    """Several tournaments as one piece of work, so that workers start and fill tables once."""

    noun = "campaign"

    def __init__(self, tournaments: Sequence[Tournament]) -> None:
        self.tournaments = tournaments
        self.starts = list(accumulate((one.games for one in tournaments), initial=0))

    def __len__(self) -> int:
        return self.starts[-1]

    def point(self, index: int) -> tuple[int, Counts, Counts]:
        which = bisect(self.starts, index) - 1
        return which, *self.tournaments[which].play(index - self.starts[which])


def played(
    tournaments: Sequence[Tournament], options: WorkerOptions
) -> Iterator[tuple[int, Counts, Counts]]:
    """Each game as it ends: its tournament's place, its counts, and its twin's."""
    with progress_bar("games", options.progress) as count:
        work = _GameList(tournaments)
        for _, game in answers(
            work, workers=options.workers, scheduler=options.scheduler, progress=count
        ):
            yield game


def read_player(design: Design, text: object) -> CampaignPlayer:
    name = named("player", text, (*design.tables("campaign.players"), RANDOM))
    if name == RANDOM:
        return CampaignPlayer(name, None)
    values = {key: design[f"campaign.players.{name}.{key}"] for key in PlayerSettings.model_fields}
    return CampaignPlayer(name, PlayerSettings(**values))


def read_tournament(
    design: Design, players: object, games: int, seed: int, preset: str | None, board: object
) -> Tournament:
    """Two players make one pairing. One plays itself, and more play every pairing."""
    require_campaign(design)
    with at("players"):
        names = design.tables("campaign.players") if players is None else split(players)
        if not (chosen := [read_player(design, name) for name in names]):
            raise bad_input("", "no player is named", "Name two, as in rush,tech.")
    if len(chosen) == 2:
        pairings = [(chosen[0], chosen[1])]
    else:
        pairings = list(combinations_with_replacement(dict.fromkeys(chosen), 2))
    games = max(whole("games", games, 1, MOST_GAMES), len(pairings))
    if preset is not None:
        preset = named("preset", preset, design.tables("presets"), "preset")
    seed = whole("seed", seed, 0, 2**64)
    return Tournament(design, tuple(pairings), games, seed, preset, read_maps(design, board))


def read_maps(design: Design, board: object) -> tuple[str, ...] | CampaignMap:
    if board is None:
        return GENERATORS
    if isinstance(board, str):
        return (named("kind of map", board, GENERATORS, "map"),)
    if isinstance(board, CampaignMap):
        vet_map(design, board)
        return board
    if not isinstance(board, Mapping):
        raise bad_input("map", f"{quote(board)} is not a map", "Give a kind of map, or a file.")
    return read_map(design, board)
