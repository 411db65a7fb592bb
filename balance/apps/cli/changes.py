"""Commands about changes: what one did, and how much room there is for another."""

from typing import Annotated

import typer

from balance.analysis.retune.limits import FACTOR
from balance.analysis.sensitivity.tornado import PERCENT
from balance.apps.cli.app import Run, command
from balance.apps.cli.questions import Turns, When


@command()
def diff(run: Run, when: When = None, turns: Turns = None) -> None:
    """What the variants and edits do to the claims, laws and matchups."""
    run.show(run.game.original.diff(run.game, when=when or None, turns=turns))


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
    run.show(run.game.margins(*paths or (), factor=factor, every_value=every_value))


@command()
def tornado(
    run: Run,
    claim: Annotated[str, typer.Argument(help="A claim's id, as `balance check` shows it.")],
    percent: Annotated[float, typer.Option(help="How far to move each value.")] = PERCENT,
) -> None:
    """The values that move one claim the most."""
    run.show(run.game.tornado(claim, percent=percent))
