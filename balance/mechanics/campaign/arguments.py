"""From a stored game and a user's arguments to a tournament."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

from balance.design.design import EDIT, as_id
from balance.design.errors import BalanceError, at, quote, unknown
from balance.mechanics.campaign import GENERATORS
from balance.mechanics.campaign.model import require_campaign
from balance.mechanics.campaign.tournament import (
    Tournament,
    model_of,
    read_maps,
    read_player,
    read_tournament,
)
from balance.store.game import StoredGame
from balance.store.text import display, read_toml


def tournament_of(
    game: StoredGame, players: object, games: int, seed: int, preset: str | None, board: object
) -> Tournament:
    require_campaign(game.design)
    is_kind = isinstance(board, str) and as_id(board) in GENERATORS
    if isinstance(board, str | PathLike) and not is_kind:
        path = Path(board)
        if not path.suffix and not path.exists():
            raise unknown("kind of map or file", str(board), GENERATORS, "map")
        tables = read_toml(path)
        with at(display(path)):
            board = read_maps(game.design, tables)
    return read_tournament(game.design, players, games, seed, preset, board)


def compared(game: StoredGame, tournament: Tournament, compare: bool | None) -> Tournament:
    """Beside a variant, an edit to [campaign] only sets the terms, and so applies to both games."""
    if not (game.variants if compare is None else compare):
        return tournament
    design, reference = game.design, game.original.design
    try:
        with at(f"the game without {quote(' + '.join(game.variants) or 'its edits')}"):
            require_campaign(reference)
            if game.variants:
                edited = [path for path in design.paths("campaign") if design.source(path) is EDIT]
                reference = reference.edit({path: design[path] for path in edited})
            for pairing in tournament.pairings:
                for one in pairing:
                    read_player(reference, one.name)
            if not isinstance(tournament.maps, tuple):
                read_maps(reference, tournament.maps)
            model_of(reference, tournament.preset)
    except BalanceError:
        # A variant that adds the campaign, a player or a preset has nothing to be compared with.
        if compare:
            raise
        return tournament
    return replace(tournament, reference=reference)
