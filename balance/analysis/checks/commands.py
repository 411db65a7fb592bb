"""Commands about whether the claims hold."""

from typing import TYPE_CHECKING, Annotated

import typer

from balance.analysis.checks import questions
from balance.command import Run, command
from balance.design.errors import bad_input

if TYPE_CHECKING:
    from balance.claims.check import Check
    from balance.claims.worked import Worked
    from balance.formats.markdown.printed import PrintedFigures

HEADING = "Odds and checks"


@command(everyday=True)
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
    campaigns: Annotated[
        bool, typer.Option("--campaigns", help="Also play the campaigns that claims are about.")
    ] = False,
    steps: Annotated[
        bool, typer.Option("--steps", help="Show each figure beside its step of the working.")
    ] = False,
) -> None:
    """Re-check the claims and balance laws. Exits 1 if any fails."""
    if fix and not doc:
        raise bad_input("--fix", "there is no document to fix", "Add --doc FILE.")
    if campaigns and doc:
        raise bad_input("--campaigns", "it does not go with --doc", "Leave it out.")
    if steps and (doc or campaigns):
        raise bad_input("--steps", "it does not go with --doc or --campaigns", "Leave it out.")
    # After --doc, further words are documents too, as a shell's glob or a commit hook gives them.
    words = [*(doc or ()), *(only or ())]
    result: Check | PrintedFigures | Worked
    if doc:
        result = questions.check_documents(run.game, *words, fix=fix)
    elif steps:
        result = questions.worked(run.game, *words)
    else:
        result = questions.check(run.game, *words, campaigns=campaigns)
    run.show(result)
    if not result.passed:
        raise typer.Exit(1)


@command()
def vocabulary(run: Run) -> None:
    """The names that claims can use, as Markdown."""
    from balance.claims.reference import reference

    page = reference(run.game.design)
    run.tell(page, markdown=page)
