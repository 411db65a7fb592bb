"""Commands about a unit set, and the reference material for writing one."""

from typing import Annotated

import typer

from balance.apps.cli.app import Run, command, print_json
from balance.claims.reference import reference
from balance.store.unit_set import json_schema


@command()
def cards(
    run: Run, units: Annotated[list[str] | None, typer.Argument(help="Only these units.")] = None
) -> None:
    """Each unit's stats, role and counters, and the set's content hash."""
    run.show(run.game.cards(*units or ()))


@command()
def rules(run: Run) -> None:
    """How a fight goes in this game, with its settings, conditions and supports."""
    run.show(run.game.rulebook())


@command()
def counters(run: Run) -> None:
    """The stated counters against those that the odds show."""
    run.show(run.game.counters())


@command()
def doubts(
    run: Run,
    only: Annotated[
        list[str] | None, typer.Argument(help="Only claims with this id, topic or source.")
    ] = None,
) -> None:
    """Which verdicts one assumed value could flip."""
    run.show(run.game.doubts(*only or ()))


@command()
def schema(run: Run) -> None:
    """The JSON Schema of the game's roster, for editors."""
    print_json(json_schema(run.game.design.schema))


@command()
def vocabulary(run: Run) -> None:
    """The names that claims can use, as Markdown."""
    page = reference(run.game.design)
    run.tell(page, markdown=page)
