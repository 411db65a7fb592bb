"""Commands about what a change did."""

from pathlib import Path
from typing import Annotated

import typer

from balance.analysis.diff import questions
from balance.command import Run, Turns, When, command
from balance.design.errors import bad_input
from balance.store import exports
from balance.store.text import display, write_text

HEADING = "After a change"


@command(everyday=True)
def diff(
    run: Run,
    when: When = None,
    turns: Turns = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write patch notes, as Markdown."),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace a file that is not patch notes.")
    ] = False,
) -> None:
    """What the variants and edits do to the claims, laws and matchups."""
    if output is None:
        run.show(questions.diff(run.game.original, run.game, when=when or None, turns=turns))
        return
    if when or turns:
        cause = "patch notes cover every reference fight, so --when and --turns do not apply"
        raise bad_input("--output", cause, "Leave them out.")
    if output.suffix.lower() != ".md" or output.is_dir():
        raise bad_input(display(output), "patch notes cannot go there", "Name a .md file.")
    exports.check_replaceable(output, exports.PATCH_NOTES, force=force)
    review = questions.review(run.game)
    write_text(output, review.markdown())
    run.tell(f"Wrote {display(output)}", file=display(output), **review.as_json())
