"""Commands about one fight."""

from typing import Annotated

import typer

from balance.analysis.fights import questions
from balance.command import Bombard, Run, Turns, When, command
from balance.result import Result

HEADING = "Odds and checks"


SIDE = 'such as "3 infantry, armour@4", the last starting on 4 hits.'


@command(everyday=True)
def odds(
    run: Run,
    attackers: Annotated[str, typer.Argument(help=f"Units, {SIDE}")],
    defenders: Annotated[str, typer.Argument(help="Units, written the same way.")],
    when: When = None,
    support: Annotated[
        list[str] | None, typer.Option(metavar="UNITS", help="Units that bombard first.")
    ] = None,
    turns: Turns = None,
    losses: Annotated[
        str | None, typer.Option(metavar="given", help="Take losses in the order typed.")
    ] = None,
    bombard: Bombard = None,
    symbolic: Annotated[bool, typer.Option("--symbolic", help="Add the win formula.")] = False,
    target: Annotated[
        str | None, typer.Option(metavar="CHANCE", help="Add what it takes to win this often.")
    ] = None,
) -> None:
    """The odds of a fight, with the working."""
    fight = questions.fight(
        run.game_without_claims,
        attackers,
        defenders,
        when=when or (),
        support=support or (),
        turns=turns,
        losses=losses,
        bombard=bombard,
    )
    results: list[Result] = [fight, *([fight.formula()] if symbolic else [])]
    run.show(*results, *([] if target is None else [fight.needed(target)]))
