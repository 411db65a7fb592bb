"""Commands about structures, ships built in phases, merchants and strategic bombing."""

from typing import Annotated

import typer

from balance.apps.cli.app import Run, command
from balance.design.errors import bad_input


@command()
def structures(run: Run) -> None:
    """Each structure's costs, unlocks and payback, and what its capture leaves."""
    run.show(run.game.structures())


@command()
def phases(run: Run) -> None:
    """Ships built in phases, and the damage that destroys an unfinished one."""
    run.show(run.game.phases())


@command()
def merchants(run: Run) -> None:
    """What a merchant ship earns each nation."""
    run.show(run.game.merchants())


@command()
def raid(
    run: Run,
    bombers: Annotated[str, typer.Argument(help='Such as "2 bomber, med_bomber".')],
    target: Annotated[
        str | None, typer.Argument(help="Such as factory3 or cruiser_phase1; by default, each.")
    ] = None,
    damage: Annotated[int, typer.Option(metavar="N", help="Damage that it has already.")] = 0,
) -> None:
    """Strategic bombing: the damage done, the chance to destroy, and the bombers lost."""
    if target is None and damage:
        raise bad_input("--damage", "there is no target to have taken it", "Name one.")
    game = run.game
    run.show(game.raids(bombers) if target is None else game.raid(bombers, target, damage=damage))
