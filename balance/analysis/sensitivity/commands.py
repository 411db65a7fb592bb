"""Commands about how much room each value has."""

from typing import Annotated

import typer

from balance.analysis.retune import FACTOR
from balance.analysis.sensitivity import PERCENT, questions
from balance.command import Run, command

HEADING = "After a change"


@command()
def margins(
    run: Run,
    paths: Annotated[
        list[str] | None, typer.Argument(help='Paths, units or globs such as "*.hits".')
    ] = None,
    factor: Annotated[
        float, typer.Option(help="Look until a value has grown or shrunk this many times.")
    ] = FACTOR,
    every_value: Annotated[
        bool, typer.Option("--every-value", help="Try each number, even in a long range. Slower.")
    ] = False,
) -> None:
    """How far each stat can move before a relationship or law breaks."""
    run.show(questions.margins(run.game, *paths or (), factor=factor, every_value=every_value))


@command()
def tornado(
    run: Run,
    claim: Annotated[str, typer.Argument(help="A claim's id, as `balance check` shows it.")],
    percent: Annotated[float, typer.Option(help="How far to move each value.")] = PERCENT,
) -> None:
    """The values that move one claim the most."""
    run.show(questions.tornado(run.game, claim, percent=percent))


@command()
def doubts(
    run: Run,
    only: Annotated[
        list[str] | None, typer.Argument(help="Only claims with this id, topic or source.")
    ] = None,
) -> None:
    """Which verdicts one assumed value could flip."""
    run.show(questions.doubts(run.game, *only or ()))
