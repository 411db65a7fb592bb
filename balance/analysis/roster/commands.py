"""Commands about a game's units and rules."""

from typing import Annotated

import typer

from balance.analysis.roster import questions
from balance.command import Run, command, print_json
from balance.store.unit_set import json_schema

HEADING = "Odds and checks"


@command()
def cards(
    run: Run, units: Annotated[list[str] | None, typer.Argument(help="Only these units.")] = None
) -> None:
    """Each unit's stats, role and counters, and the set's content hash."""
    run.show(questions.cards(run.game, *units or ()))


@command()
def rules(run: Run) -> None:
    """How a fight goes in this game, with its settings, conditions and supports."""
    run.show(questions.rulebook(run.game))


@command()
def sources(
    run: Run,
    paths: Annotated[
        list[str] | None, typer.Argument(help='Paths, units or globs such as "*.hits".')
    ] = None,
) -> None:
    """Values by path, and where each comes from. By default, the rules."""
    run.show(questions.sources(run.game, *paths or ()))


@command()
def schema(run: Run) -> None:
    """The JSON Schema of the game's roster, for editors."""
    print_json(json_schema(run.game.design.schema))
