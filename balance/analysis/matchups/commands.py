"""Commands about units against each other."""

from typing import Annotated

import typer

from balance.analysis.matchups import questions
from balance.command import Bombard, Run, Turns, When, command

HEADING = "Odds and checks"


@command(everyday=True)
def matchups(
    run: Run,
    when: When = None,
    turns: Turns = None,
    units: Annotated[str | None, typer.Option(metavar="A,B", help="Only these units.")] = None,
) -> None:
    """Every unit's chance against every other."""
    run.show(questions.matchups(run.game, when=when or (), turns=turns, units=units))


@command()
def counters(run: Run) -> None:
    """The stated counters against those that the odds show."""
    run.show(questions.counters(run.game))


@command()
def approaches(
    run: Run,
    defenders: Annotated[str, typer.Argument(help="Units, in the order that they fight.")],
    ways: Annotated[
        list[str],
        typer.Argument(help='Each such as "3 infantry" or "infantry supported by 2 field_gun".'),
    ],
    when: When = None,
    bombard: Bombard = None,
) -> None:
    """Ways to attack one defender, by price, win chance and price lost."""
    run.show(questions.approaches(run.game, defenders, *ways, when=when or (), bombard=bombard))
