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
        str | None,
        typer.Option(
            metavar="given|engine", help="Take losses in the order typed, or in TripleA's own."
        ),
    ] = None,
    retreat: Annotated[
        str | None,
        typer.Option(
            metavar="N|best", help="Withdraw at N units left, or when best for the swing."
        ),
    ] = None,
    keep_land: Annotated[
        bool, typer.Option("--keep-land", help="Lose the last land unit after the aircraft.")
    ] = False,
    submerge: Annotated[
        str | None,
        typer.Option(metavar="attackers|defenders|both", help="Submerge as soon as allowed."),
    ] = None,
    second_wave: Annotated[
        list[str] | None, typer.Option(metavar="UNITS", help="Units that attack the survivors.")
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
        retreat=retreat,
        keep_land=keep_land,
        submerge=submerge,
        second_wave=second_wave or (),
        bombard=bombard,
    )
    results: list[Result] = [fight, *([fight.formula()] if symbolic else [])]
    run.show(*results, *([] if target is None else [fight.needed(target)]))
