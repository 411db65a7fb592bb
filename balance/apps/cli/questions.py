"""Commands that answer a question about a game."""

from typing import Annotated

import typer

from balance.apps.cli.app import Run, command
from balance.design.errors import bad_input
from balance.result import Result

SIDE = 'such as "3 infantry, armour@4", the last starting on 4 hits.'

When = Annotated[
    list[str] | None, typer.Option("--when", metavar="A,B", help="Conditions, such as city.")
]
Turns = Annotated[int | None, typer.Option(metavar="N", help="Stop after N turns or rounds.")]


@command()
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
    symbolic: Annotated[bool, typer.Option("--symbolic", help="Add the win formula.")] = False,
    target: Annotated[
        str | None, typer.Option(metavar="CHANCE", help="Add what it takes to win this often.")
    ] = None,
) -> None:
    """The odds of a fight, with the working."""
    fight = run.game.fight(
        attackers, defenders, when=when or (), support=support or (), turns=turns, losses=losses
    )
    results: list[Result] = [fight, *([fight.formula()] if symbolic else [])]
    run.show(*results, *([] if target is None else [fight.needed(target)]))


@command()
def matchups(
    run: Run,
    when: When = None,
    turns: Turns = None,
    units: Annotated[str | None, typer.Option(metavar="A,B", help="Only these units.")] = None,
) -> None:
    """Every unit's chance against every other."""
    run.show(run.game.matchups(when=when or (), turns=turns, units=units))


@command()
def ladder(run: Run) -> None:
    """The Industry multipliers that the build-time law allows."""
    run.show(run.game.multipliers())


@command()
def power(run: Run) -> None:
    """Each unit's power index against its tier's ceiling."""
    run.show(run.game.power())


@command()
def check(
    run: Run,
    only: Annotated[
        list[str] | None, typer.Argument(help="Only claims with this id, topic or source.")
    ] = None,
    doc: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Instead, check the figures that this Markdown tags."),
    ] = None,
    fix: Annotated[bool, typer.Option("--fix", help="Reprint its stale figures.")] = False,
) -> None:
    """Re-check the claims and balance laws. Exits 1 if any fails."""
    if fix and not doc:
        raise bad_input("--fix", "there is no document to fix", "Add --doc FILE.")
    # After --doc, further words are documents too, as a shell's glob or a commit hook gives them.
    words = [*(doc or ()), *(only or ())]
    result = run.game.check_documents(*words, fix=fix) if doc else run.game.check(*words)
    run.show(result)
    if not result.passed:
        raise typer.Exit(1)


@command()
def sources(
    run: Run,
    paths: Annotated[
        list[str] | None, typer.Argument(help='Paths, units or globs such as "*.hits".')
    ] = None,
) -> None:
    """Values by path, and where each comes from. By default, the rules."""
    run.show(run.game.sources(*paths or ()))
