"""The design's five strategic questions, as experiments."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from balance.design.design import Design
from balance.design.errors import Lacking
from balance.mechanics.campaign.conclusions import Experiment
from balance.mechanics.campaign.tournament import (
    CampaignPlayer,
    Tournament,
    cities_name,
    read_player,
    score_name,
)
from balance.store.game import StoredGame

FLAT_VARIANT = "flat-works"


def _player(design: Design, name: str, *, top: int | None = None) -> CampaignPlayer:
    """`top` is an Industry at which it stops climbing."""
    if name not in design.tables("campaign.players"):
        raise Lacking(f"This question needs [campaign.players.{name}].")
    player = read_player(design, name)
    if top is None:
        return player
    assert player.settings
    return CampaignPlayer(f"{name} {top}", player.settings.model_copy(update={"top": top}))


def _match(design: Design, first: CampaignPlayer, second: CampaignPlayer) -> Tournament:
    """The study fills in the games, the seed and the map."""
    return Tournament(design, ((first, second),), games=0, seed="")


def _need_level(design: Design, level: int) -> None:
    if len(design.tables("ladder")) < level:
        raise Lacking(f"This game's ladder has no Industry {level}.")


def _tempo(game: StoredGame) -> Iterator[Experiment]:
    pair = _player(game.design, "tech"), _player(game.design, "rush")
    yield Experiment(
        "The score of tech against rush",
        "tech beats tempo",
        "tempo beats tech",
        _match(game.design, *pair),
        (score_name(pair),),
    )


def _snowball(game: StoredGame) -> Iterator[Experiment]:
    tech = _player(game.design, "tech")
    yield Experiment(
        "The early leader's score, less what it is when a capture costs no level",
        "degradation helps the early leader",
        "degradation slows the snowball",
        _match(game.design, tech, tech),
        ("leader_wins",),
        reference_edits={"conquest.levelsLost": 0},
    )


def _tier3(game: StoredGame) -> Iterator[Experiment]:
    _need_level(game.design, 3)
    design = game.design.edit({"setup.cap": max(3, game.design["setup.cap"])})
    pair = _player(design, "tech", top=3), _player(design, "tech", top=2)
    yield Experiment(
        "The score of a player who stops at Industry 3 against one who stops at 2",
        "tier 3 is worth buying",
        "tier 3 is a trap",
        _match(design, *pair),
        (score_name(pair),),
    )


def _flat(game: StoredGame) -> Iterator[Experiment]:
    if FLAT_VARIANT not in game.workspace.variants(game.name):
        raise Lacking(f"This question needs a variant named {FLAT_VARIANT}.")
    if FLAT_VARIANT in game.variants:
        raise Lacking(f"This question applies {FLAT_VARIANT} itself. Ask it without that variant.")
    design, flat = game.design, game.variant(FLAT_VARIANT).design
    undo = {path: design.get(path) for path in flat.rule_paths if design.get(path) != flat[path]}
    tech, rush = _player(flat, "tech"), _player(flat, "rush")
    yield Experiment(
        "The score of tech against rush with flat Works, less that with multipliers",
        "flat Works help tech against tempo",
        "flat Works help tempo against tech",
        _match(flat, tech, rush),
        (score_name((tech, rush)),),
        reference_edits=undo,
    )
    # The score goes by the size of cities, so this player would lose on it under either rule.
    yield Experiment(
        "The share of the cities that a player dealt only small ones ends with: "
        "flat Works less multipliers",
        "flat Works help a player who is dealt small cities",
        "flat Works hurt a player who is dealt small cities",
        replace(_match(flat, tech, tech), lopsided=True),
        (cities_name((tech, tech)),),
        reference_edits=undo,
    )


def _tier4(game: StoredGame) -> Iterator[Experiment]:
    """From a start at Industry 3 and at 4, as US-1910 asks."""
    _need_level(game.design, 4)
    third, fourth = (game.design.edit({"setup.start": n, "setup.cap": 4}) for n in (3, 4))
    pair = _player(third, "tech", top=4), _player(third, "tech", top=3)
    yield Experiment(
        "From a start at 3, the score of a player who climbs to 4 against one who stays",
        "tier 4 is worth buying",
        "tier 4 is not worth its price",
        _match(third, *pair),
        (score_name(pair),),
    )
    balanced = _player(fourth, "balanced")
    yield Experiment(
        "From a start at 4, the share of all damage dealt by the unit that deals most",
        "one unit deals over half of the damage",
        "no unit deals half of the damage",
        _match(fourth, balanced, balanced),
        tuple(f"damage.{unit}" for unit in fourth.units),
    )


TOPICS: dict[str, tuple[str, Callable[[StoredGame], Iterator[Experiment]]]] = {
    "tempo": ("Does tempo or tech win, and on which maps?", _tempo),
    "snowball": ("Does capture degradation stop the snowball?", _snowball),
    "tier3": ("Is tier 3 a trap?", _tier3),
    "flat": ("Should the multiplier be flat?", _flat),
    "tier4": ("Is tier 4 sane?", _tier4),
}
