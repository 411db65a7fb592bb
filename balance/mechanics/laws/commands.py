"""Commands about the laws of balance."""

from balance.command import Run, command
from balance.design.design import Design
from balance.mechanics.laws import questions

HEADING = "Laws of balance"


def suits(design: Design) -> bool:
    return bool(design.tables("ladder")) or "power.index" in design


@command()
def ladder(run: Run) -> None:
    """The Industry multipliers that the build-time law allows."""
    run.show(questions.multipliers(run.game))


@command()
def power(run: Run) -> None:
    """Each unit's power index against its tier's ceiling."""
    run.show(questions.power(run.game))
