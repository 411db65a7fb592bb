"""Commands about supply."""

from pathlib import Path
from typing import Annotated

import typer

from balance.command import Run, command
from balance.design.design import Design
from balance.design.errors import at, bad_input
from balance.design.sections import lacks_section
from balance.mechanics.supply import questions
from balance.store.text import display, read_text

HEADING = "Supply"


def suits(design: Design) -> bool:
    return not lacks_section(design, "supply")


@command()
def supply(
    run: Run,
    map_file: Annotated[
        Path | None, typer.Argument(help="A map typed as text, one letter a tile.")
    ] = None,
    reading: Annotated[
        str | None, typer.Option(metavar="tiles|cost", help="What a Reach counts.")
    ] = None,
    unit: Annotated[str | None, typer.Option(metavar="NAME", help="Who marches.")] = None,
    distance: Annotated[
        int | None, typer.Option(metavar="TILES", help="Without a map, march this far.")
    ] = None,
) -> None:
    """Supply zones and a march on a map; without one, each source's open-ground radii."""
    from balance.mechanics.supply import values

    game = run.game
    if map_file is None:
        run.show(questions.reach(game, distance=distance, reading=reading, unit=unit))
        return
    if distance is not None:
        raise bad_input("--distance", "a map sets its own", 'Mark the goal with "B" instead.')
    # Checked first, so that a wrong option is not blamed on the file.
    values.chosen_reading(game.design, reading)
    unit = None if unit is None else game.design.unit(unit)
    terrain = read_text(map_file)
    with at(display(map_file)):
        zones = questions.supply(game, terrain, reading=reading)
    marches = zones.has_goal or unit is not None
    run.show(questions.march(game, terrain, unit=unit, reading=reading) if marches else zones)
