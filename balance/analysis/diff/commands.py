"""Commands about what a change did."""

from balance.analysis.diff import questions
from balance.command import Run, Turns, When, command

HEADING = "After a change"


@command(everyday=True)
def diff(run: Run, when: When = None, turns: Turns = None) -> None:
    """What the variants and edits do to the claims, laws and matchups."""
    run.show(questions.diff(run.game.original, run.game, when=when or None, turns=turns))
