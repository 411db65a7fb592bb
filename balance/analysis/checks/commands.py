"""Commands about whether the claims hold."""

from typing import Annotated

import typer

from balance.analysis.checks import questions
from balance.command import Run, command
from balance.design.errors import bad_input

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
) -> None:
    """Re-check the claims and balance laws. Exits 1 if any fails."""
    if fix and not doc:
        raise bad_input("--fix", "there is no document to fix", "Add --doc FILE.")
    if campaigns and doc:
        raise bad_input("--campaigns", "it does not go with --doc", "Leave it out.")
    # After --doc, further words are documents too, as a shell's glob or a commit hook gives them.
    words = [*(doc or ()), *(only or ())]
    result = (
        questions.check_documents(run.game, *words, fix=fix)
        if doc
        else questions.check(run.game, *words, campaigns=campaigns)
    )
    run.show(result)
    if not result.passed:
        raise typer.Exit(1)


@command()
def vocabulary(run: Run) -> None:
    """The names that claims can use, as Markdown."""
    from balance.claims.reference import reference

    page = reference(run.game.design)
    run.tell(page, markdown=page)
