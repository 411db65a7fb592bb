"""Commands about which armies are worth building."""

from typing import Annotated

import typer

from balance.analysis.metagame import SIZE, questions
from balance.command import Bombard, Run, When, command

HEADING = "What is worth buying"


@command(everyday=True)
def metagame(
    run: Run,
    industry: Annotated[int | None, typer.Option(metavar="N", help="Only this level.")] = None,
    theatre: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this theatre, such as land.")
    ] = None,
    when: When = None,
    ban: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Units that nobody may build.")
    ] = None,
    size: Annotated[
        int, typer.Option(metavar="N", help="Budgets buy at least this many of the cheaper unit.")
    ] = SIZE,
    mixed: Annotated[
        bool, typer.Option("--mixed", help="Choose among armies of several types, with support.")
    ] = False,
    budget: Annotated[
        int | None, typer.Option(metavar="PRICE", help="With --mixed, what each player spends.")
    ] = None,
    bombard: Bombard = None,
) -> None:
    """What is built when equal budgets fight. With --mixed, also what each unit should cost."""
    run.show(
        questions.metagame(
            run.game,
            industry=industry,
            theatre=theatre,
            when=when or (),
            ban=ban or (),
            size=size,
            mixed=mixed,
            budget=budget,
            bombard=bombard,
        )
    )
