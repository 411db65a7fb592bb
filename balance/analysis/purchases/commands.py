"""Commands about what to buy."""

from typing import Annotated

import typer

from balance.analysis.purchases import questions
from balance.command import Bombard, Run, When, command

HEADING = "What is worth buying"

Against = Annotated[
    str | None,
    typer.Option(metavar="UNITS", help="The enemy; by default, an even match of the army's kind."),
]
Industry = Annotated[int | None, typer.Option(metavar="N", help="Only units up to this level.")]
Ban = Annotated[list[str] | None, typer.Option(metavar="A,B", help="Units not to buy.")]


@command()
def worth(
    run: Run,
    unit: Annotated[str, typer.Argument(help="The unit to add.")],
    armies: Annotated[list[str], typer.Argument(help='Each such as "10 infantry".')],
    against: Against = None,
    when: When = None,
    bombard: Bombard = None,
) -> None:
    """What one more unit is worth to an army, as the price of more of that army."""
    run.show(
        questions.worth(run.game, unit, *armies, against=against, when=when or (), bombard=bombard)
    )


@command()
def buys(
    run: Run,
    army: Annotated[str, typer.Argument(help='The army to add to, such as "10 infantry".')],
    against: Against = None,
    terrains: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="Conditions to try one by one; by default, each terrain."),
    ] = None,
    industry: Industry = None,
    ban: Ban = None,
    bombard: Bombard = None,
) -> None:
    """Every unit's worth for its price by terrain and level, and which are outclassed."""
    found = questions.buys(
        run.game,
        army,
        against=against,
        terrains=terrains,
        industry=industry,
        ban=ban or (),
        bombard=bombard,
    )
    run.show(found, found.by_level(), found.outclassed(), found.prices())


@command()
def upgrades(
    run: Run,
    army: Annotated[str, typer.Argument(help='The army to add to, such as "10 infantry".')],
    names: Annotated[list[str], typer.Argument(help="Variants, such as technologies.")],
    against: Against = None,
    ban: Ban = None,
) -> None:
    """What each variant does to the worth of the units that it changes."""
    run.show(questions.upgrades(run.game, army, *names, against=against, ban=ban or ()))


@command("best-buy")
def best_buy(
    run: Run,
    budget: Annotated[int, typer.Argument(help="The most to spend.")],
    enemy: Annotated[str, typer.Argument(help='Such as "6 infantry, fort".')],
    when: When = None,
    defending: Annotated[bool, typer.Option("--defending", help="The enemy attacks.")] = False,
    industry: Industry = None,
    ban: Ban = None,
    bombard: Bombard = None,
) -> None:
    """The mixed army within a budget that is likeliest to beat an enemy."""
    run.show(
        questions.best_buy(
            run.game,
            budget,
            enemy,
            when=when or (),
            defending=defending,
            industry=industry,
            ban=ban or (),
            bombard=bombard,
        )
    )


@command("least-army")
def least_army(
    run: Run,
    defenders: Annotated[str, typer.Argument(help='Such as "6 infantry".')],
    mixes: Annotated[list[str], typer.Argument(help='Each such as "2 infantry, artillery".')],
    chance: Annotated[str, typer.Option(metavar="P", help="The chance to win.")] = "80%",
    when: When = None,
    adding: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B", help="Units to add to the defenders, each in turn."),
    ] = None,
    bombard: Bombard = None,
) -> None:
    """The least army of each mix that takes a position with a given chance."""
    run.show(
        questions.least_army(
            run.game,
            defenders,
            *mixes,
            chance=chance,
            when=when or (),
            adding=adding or (),
            bombard=bombard,
        )
    )
