"""Commands about which armies are worth building."""

from typing import Annotated

import typer

from balance.analysis.metagame import SIZE, questions
from balance.command import Run, When, command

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
) -> None:
    """Pick rates, ban costs and fair prices when equal budgets fight."""
    run.show(
        questions.metagame(
            run.game, industry=industry, theatre=theatre, when=when or (), ban=ban or (), size=size
        )
    )
