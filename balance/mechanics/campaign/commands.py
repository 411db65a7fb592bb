"""The campaign command."""

from typing import Annotated

import typer

from balance.command import Run, command
from balance.design.design import Design
from balance.design.errors import bad_input
from balance.design.sections import lacks_section
from balance.mechanics.campaign import GAMES, SEED, STUDY_GAMES, questions

HEADING = "Campaigns"


def suits(design: Design) -> bool:
    return not lacks_section(design, "campaign")


@command()
def campaign(
    run: Run,
    players: Annotated[
        str | None, typer.Option(metavar="A,B", help="Two players, and not every pairing.")
    ] = None,
    games: Annotated[
        int | None, typer.Option(metavar="N", help=f"Games in all; by default {GAMES}.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="S", help="For the maps and the dice.")] = SEED,
    preset: Annotated[str | None, typer.Option(metavar="P", help="A named setup.")] = None,
    board: Annotated[
        str | None,
        typer.Option("--map", metavar="KIND|FILE", help="continent, archipelago or a TOML map."),
    ] = None,
    compare: Annotated[
        bool | None,
        typer.Option(help="Play the same seeds without the changes. A variant turns it on."),
    ] = None,
    replay: Annotated[
        int | None, typer.Option(metavar="N", help="Instead, tell how game N went.")
    ] = None,
    exploit: Annotated[
        str | None, typer.Option(metavar="PLAYER", help="Instead, search for what beats a player.")
    ] = None,
    study: Annotated[
        str | None,
        typer.Option(
            metavar="TOPIC", help="Instead, answer tempo, snowball, tier3, flat or tier4."
        ),
    ] = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="Use this many processes, not every core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
) -> None:
    """Play campaigns between computer players, and measure how they go."""
    given = {
        "players": players,
        "games": games,
        "preset": preset,
        "map": board,
        "compare": compare,
        "replay": replay,
        "exploit": exploit,
        "study": study,
    }
    for mode, takes in _TAKES.items():
        for name in given if given[mode] is not None else ():
            if given[name] is not None and name not in (mode, *takes):
                raise bad_input(f"--{name}", f"it does not go with --{mode}", "Leave it out.")
    if games is None:
        games = GAMES if study is None else STUDY_GAMES
    game = run.game
    if replay is not None:
        run.show(
            questions.replay(game, players, number=replay, seed=seed, preset=preset, map=board)
        )
    elif study is not None:
        run.show(
            questions.study(
                game, study, games=games, seed=seed, workers=workers, scheduler=scheduler
            )
        )
    elif exploit is not None:
        run.show(
            questions.exploit(
                game,
                exploit,
                games=games,
                seed=seed,
                preset=preset,
                map=board,
                workers=workers,
                scheduler=scheduler,
            )
        )
    else:
        run.show(
            questions.campaign(
                game,
                players,
                games=games,
                seed=seed,
                preset=preset,
                map=board,
                compare=compare,
                workers=workers,
                scheduler=scheduler,
            )
        )


_TAKES = {
    "replay": ("players", "games", "preset", "map"),
    "exploit": ("games", "preset", "map"),
    "study": ("games",),
}
