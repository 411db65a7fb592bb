"""What claims can say of played campaigns."""

from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from pydantic import Field

from balance.claims.sampled import Sampled
from balance.claims.words import ClaimWords, SubjectKind
from balance.combat.system import Quantity
from balance.design.design import Design
from balance.design.errors import Lacking, at, whole
from balance.design.names import named, split
from balance.design.schema import Record
from balance.design.sections import need
from balance.mechanics.campaign import GAMES, GENERATORS, RANDOM, SEED

if TYPE_CHECKING:
    from balance.mechanics.campaign.metrics import Metric
    from balance.mechanics.campaign.results import Campaign


class TournamentTable(Record):
    """`map` is a kind of map, or a table that writes one out."""

    players: Any = None
    games: int = Field(default=GAMES, ge=1, le=1_000_000)
    seed: int = Field(default=SEED, ge=0)
    preset: str | None = None
    map: Any = None


def _prepare(design: Design, table: TournamentTable) -> TournamentTable:
    """Catch a misspelt name without loading the model, as every plain check comes here."""
    need(design, "campaign.turns", "campaigns")
    with at("players"):
        for name in split(table.players or ()):
            named("player", name, (*design.tables("campaign.players"), RANDOM))
    if table.preset is not None:
        named("preset", table.preset, design.tables("presets"), "preset")
    if isinstance(table.map, str):
        named("kind of map", table.map, GENERATORS, "map")
    return table


class _CacheKey:
    """A tournament on a design. Two are the same if every value is, whatever their records."""

    def __init__(self, design: Design, table: TournamentTable) -> None:
        self.design, self.table, self._key = design, table, repr((dict(design.values), table))

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _CacheKey) and self._key == other._key


@lru_cache(maxsize=8)
def _played(key: _CacheKey) -> "Campaign":
    from balance.mechanics.campaign.results import campaign
    from balance.mechanics.campaign.tournament import WorkerOptions, read_tournament

    one = key.table
    tournament = read_tournament(key.design, one.players, one.games, one.seed, one.preset, one.map)
    return campaign(tournament, WorkerOptions())


def _campaign(design: Design, table: TournamentTable) -> "Campaign":
    # Played on a record of its own, so that the first claim rests on the same values as the others.
    result = _played(_CacheKey(design.recording(alone=True), table))
    for path in result.basis.reads:
        design.get(path)
    return result


def _sampled(metric: "Metric") -> Sampled:
    return Sampled.within(metric.value, *metric.interval)


def _metric(name: str, design: Design, table: TournamentTable) -> Sampled:
    if (metric := _campaign(design, table).metrics[name]) is None:
        raise Lacking(f"No game had a part in {name}, so it has no value.")
    return _sampled(metric)


def _of_level(name: str, design: Design, table: TournamentTable, level: object) -> Sampled:
    level = whole("level", level, 2, len(design.tables("ladder")))
    return _metric(f"{name}.{level}", design, table)


def _of_unit(name: str, design: Design, table: TournamentTable, unit: object) -> Sampled:
    return _metric(f"{name}.{design.unit(str(unit))}", design, table)


def _score(design: Design, table: TournamentTable, *players: object) -> Sampled:
    known = (*design.tables("campaign.players"), RANDOM)
    player, opponent = (named("player", one, known) for one in players)
    return _sampled(_campaign(design, table).score(player, opponent))


_PLAIN = {
    "length": "the mean turns in a game",
    "conquests": "the chance that a game ends in conquest",
    "draws": "the chance that a game is drawn",
    "first_seat": "the first seat's chance to win, a draw counting half",
    "leader_wins": "the early leader's chance to win, a draw counting half",
    "prepared_assaults": "the chance that an assault on a player's city meets a suppressed unit",
    "degraded_captures": "the chance that a city taken from a player loses Industry",
    "works_discarded": "the share of the Works earned that are discarded",
    "supply_losses": "the share of all losses, by price, that isolation causes",
}
_QUANTITIES = {
    "score": Quantity(
        'a player\'s chance to win, a draw counting half, as in `score("tech", "rush")`',
        _score,
        ("player", "opponent"),
    ),
    **{name: Quantity(says, partial(_metric, name)) for name, says in _PLAIN.items()},
    "reached": Quantity(
        "the chance that a player comes to hold a city of that Industry",
        partial(_of_level, "reached"),
        ("level",),
    ),
    "turn_reached": Quantity(
        "the mean turn on which those who do first hold one",
        partial(_of_level, "turn_reached"),
        ("level",),
    ),
    "builds": Quantity(
        "a unit's share of the Works spent on units", partial(_of_unit, "builds"), ("unit",)
    ),
    "damage": Quantity(
        "a unit's share of the damage dealt, by price", partial(_of_unit, "damage"), ("unit",)
    ),
}

WORDS = ClaimWords(
    kinds={
        "tournament": SubjectKind(
            "played campaigns",
            TournamentTable,
            _prepare,
            lambda design: _QUANTITIES,
            naming={"preset": "presets"},
            is_played=True,
        )
    }
)
