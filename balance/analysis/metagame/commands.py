"""Commands about which armies are worth building."""

from typing import Annotated

import typer

from balance.analysis.metagame.contests import SIZE
from balance.apps.cli.app import Run, command
from balance.apps.cli.questions import When


@command()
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
        run.game.metagame(
            industry=industry, theatre=theatre, when=when or (), ban=ban or (), size=size
        )
    )


@command()
def approaches(
    run: Run,
    defenders: Annotated[str, typer.Argument(help="Units, in the order that they fight.")],
    ways: Annotated[
        list[str],
        typer.Argument(help='Each such as "3 infantry" or "infantry supported by 2 field_gun".'),
    ],
    when: When = None,
) -> None:
    """Ways to attack one defender, by price, win chance and price lost."""
    run.show(run.game.approaches(defenders, *ways, when=when or ()))
