from balance.command import Run, command

from . import questions

HEADING = "Upkeep"


@command()
def upkeep(run: Run, unit: str):
    """What a unit costs to keep."""
    run.show(questions.upkeep(run.game, unit))
