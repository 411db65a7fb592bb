"""Commands for games whose units are bought stat by stat."""

from typing import Annotated

import typer

from balance.command import Run, When, command, print_json
from balance.design.design import Design
from balance.mechanics.point_buy import TRIES, questions
from balance.store.text import display

HEADING = "Units bought stat by stat"

Against = Annotated[
    list[str] | None, typer.Option(metavar="A,B", help="The opponents. By default, the roster.")
]


def suits(design: Design) -> bool:
    return design.system.cost_stat is None


@command()
def costs(
    run: Run,
    units: Annotated[
        list[str] | None, typer.Argument(help='Units; "riflemen@2" has only 2 strength left.')
    ] = None,
) -> None:
    """What units bought stat by stat cost to research, produce and repair."""
    run.show(questions.costs(run.game, units or ()))


@command()
def income(
    run: Run,
    buildings: Annotated[
        list[str] | None, typer.Argument(help='Buildings to add up, such as "2 farm, market".')
    ] = None,
    turns: Annotated[int, typer.Option(metavar="N", help="Add up this many turns.")] = 1,
) -> None:
    """The distribution of buildings' dice income, and their demolition refunds."""
    run.show(questions.income(run.game, buildings or (), turns=turns))


@command()
def points(
    run: Run,
    units: Annotated[
        list[str] | None, typer.Argument(help="The units that get the point. By default, all.")
    ] = None,
    against: Against = None,
    when: When = None,
) -> None:
    """The win chance that one more point buys in each stat, and which stats break the game."""
    run.show(questions.points(run.game, units or (), against=against or (), when=when or ()))


@command()
def strongest(
    run: Run,
    budget: Annotated[
        float | None, typer.Option(metavar="POINTS", help="By default, what a usual unit spends.")
    ] = None,
    base: Annotated[
        str | None, typer.Option(metavar="UNIT", help="Take the stats not varied from this unit.")
    ] = None,
    vary: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Spend only on these stats.")
    ] = None,
    against: Against = None,
    when: When = None,
    tries: Annotated[int, typer.Option(metavar="N", help="The most designs to try.")] = TRIES,
) -> None:
    """The strongest unit that a budget of points buys, proven or best found."""
    run.show(
        questions.strongest(
            run.game,
            budget,
            base=base,
            vary=vary or (),
            against=against or (),
            when=when or (),
            tries=tries,
        )
    )


@command()
def reprice(
    run: Run,
    against: Against = None,
    when: When = None,
    save: Annotated[
        str | None, typer.Option(metavar="NAME", help="Save the prices as a variant.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Let --save replace a variant.")] = False,
    says: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Describe the variant that --save writes.")
    ] = None,
) -> None:
    """Propose a price for each stat, so that a point buys the same wherever it goes."""
    if save is not None:
        run.game.check_save(save, force=force)
    proposal = questions.reprice(run.game, against=against or (), when=when or ())
    saved = None if save is None else display(proposal.game.save(save, force=force, says=says))
    if run.as_json:
        print_json(proposal.as_json() | {"saved": saved})
        return
    run.show(proposal)
    if saved:
        print(f"Saved {saved}")
