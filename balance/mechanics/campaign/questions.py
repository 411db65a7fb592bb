"""Questions that played campaigns answer."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any

from balance.combat.fight import Words
from balance.mechanics.campaign import GAMES, SEED, STUDY_GAMES
from balance.store.game import StoredGame

if TYPE_CHECKING:
    from balance.mechanics.campaign.exploit import Exploit
    from balance.mechanics.campaign.replay import Replay
    from balance.mechanics.campaign.results import Campaign
    from balance.mechanics.campaign.study import Study

Board = str | PathLike[str] | Mapping[str, Any] | None


def campaign(
    game: StoredGame,
    players: Words | None = None,
    *,
    games: int = GAMES,
    seed: int = SEED,
    preset: str | None = None,
    map: Board = None,
    compare: bool | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Campaign:
    """Play `games` in all, between two players or by default in every pairing.

    `map` is "continent", "archipelago", or a map as a TOML file or a dict; by default both kinds
    are played. With `compare`, each game is played again without the variants and edits, which is
    the default if there is a variant. The last three are as in `sweep`.
    """
    from balance.mechanics.campaign import arguments, results
    from balance.mechanics.campaign.tournament import WorkerOptions

    tournament = arguments.compared(
        game, arguments.tournament_of(game, players, games, seed, preset, map), compare
    )
    return results.campaign(tournament, WorkerOptions(workers, scheduler, progress))


def replay(
    game: StoredGame,
    players: Words | None = None,
    *,
    number: int = 1,
    seed: int = SEED,
    preset: str | None = None,
    map: Board = None,
) -> Replay:
    """One game, turn by turn, of the campaign that has the same arguments."""
    from balance.mechanics.campaign import arguments
    from balance.mechanics.campaign.replay import replay

    return replay(arguments.tournament_of(game, players, 1, seed, preset, map), number)


def exploit(
    game: StoredGame,
    player: str,
    *,
    games: int = GAMES,
    seed: int = SEED,
    preset: str | None = None,
    map: Board = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Exploit:
    """Search for the settings that best beat a player. It plays about four times `games`."""
    from balance.mechanics.campaign import arguments
    from balance.mechanics.campaign.exploit import exploit
    from balance.mechanics.campaign.tournament import WorkerOptions, read_player

    tournament = arguments.tournament_of(game, player, games, seed, preset, map)
    read_player(game.design, player)  # Refuse a list of players.
    return exploit(tournament, WorkerOptions(workers, scheduler, progress))


def study(
    game: StoredGame,
    topic: str,
    *,
    games: int = STUDY_GAMES,
    seed: int = SEED,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Study:
    """Answer a strategic question: "tempo", "snowball", "tier3", "flat" or "tier4".

    It plays `games` on each kind of map under each of a spread of the assumed values.
    """
    from balance.mechanics.campaign.study import study
    from balance.mechanics.campaign.tournament import WorkerOptions

    return study(game, topic, games, seed, WorkerOptions(workers, scheduler, progress))
