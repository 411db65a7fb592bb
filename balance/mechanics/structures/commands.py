"""Commands about structures, ships built in phases, merchants and strategic bombing."""

from typing import Annotated

import typer

from balance.command import Run, command
from balance.design.design import Design
from balance.design.errors import bad_input
from balance.design.sections import lacks_section
from balance.mechanics.structures import questions
from balance.mechanics.structures.rules import StructureRules

HEADING = "Structures and bombing"


def suits(design: Design) -> bool:
    return not all(lacks_section(design, name) for name in StructureRules.model_fields)


@command()
def structures(run: Run) -> None:
    """Each structure's costs, unlocks and payback, and what its capture leaves."""
    run.show(questions.structures(run.game))


@command()
def phases(run: Run) -> None:
    """Ships built in phases, and the damage that destroys an unfinished one."""
    run.show(questions.phases(run.game))


@command()
def merchants(run: Run) -> None:
    """What a merchant ship earns each nation."""
    run.show(questions.merchants(run.game))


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
    run.show(
        questions.raids(game, bombers)
        if target is None
        else questions.raid(game, bombers, target, damage=damage)
    )
