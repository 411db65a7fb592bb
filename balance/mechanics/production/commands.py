"""Commands about production."""

import sys
from typing import Annotated

import typer

from balance.command import Run, command
from balance.design.design import Design
from balance.mechanics.production import questions

HEADING = "Production"


def suits(design: Design) -> bool:
    return bool(design.tables("ladder"))


@command()
def plan(
    run: Run,
    orders: Annotated[
        list[str],
        typer.Argument(help='A build order such as "scout, workshop, 2 armour". More to compare.'),
    ],
    turns: Annotated[
        int | None, typer.Option(metavar="N", help="Stop after this turn, not at the end.")
    ] = None,
    events: Annotated[
        list[str] | None,
        typer.Option("--event", metavar="EVENT", help='Such as "12: capture". Repeatable.'),
    ] = None,
    city: Annotated[str | None, typer.Option(metavar="CLASS", help="The class of city.")] = None,
    industry: Annotated[
        int | None, typer.Option(metavar="N", help="Its Industry, whatever the setup's start.")
    ] = None,
    integration: Annotated[int | None, typer.Option(metavar="N", help="Its Integration.")] = None,
    inland: Annotated[bool, typer.Option("--inland", help="It has no coast.")] = False,
    traits: Annotated[
        str | None, typer.Option(metavar="A,B", help="Its traits, or none. By default, all.")
    ] = None,
    manpower: Annotated[
        int | None, typer.Option(metavar="N", help="The pool at the start. By default, unlimited.")
    ] = None,
    levy: Annotated[int | None, typer.Option(metavar="N", help="Manpower gained a turn.")] = None,
    owned: Annotated[
        str, typer.Option(metavar="UNITS", help="Units already owned, which can raise a price.")
    ] = "",
    preset: Annotated[str | None, typer.Option(metavar="NAME", help="A named setup.")] = None,
    start: Annotated[int | None, typer.Option(metavar="N", help="The start Industry.")] = None,
    cap: Annotated[int | None, typer.Option(metavar="N", help="The Industry cap.")] = None,
    upgrade_cost: Annotated[
        int | None, typer.Option(metavar="N", help="Scales upgrade prices, per mille.")
    ] = None,
    parity: Annotated[
        bool | None, typer.Option("--parity/--no-parity", help="Whether all share the cap.")
    ] = None,
    player_cap: Annotated[
        int | None, typer.Option(metavar="N", help="This player's own cap, with --no-parity.")
    ] = None,
) -> None:
    """Play build orders through a city's queue. Exits 1 if an order can never be built."""
    from balance.mechanics.production.site import SiteOptions

    site = SiteOptions(
        city=city,
        industry=industry,
        integration=integration,
        coastal=not inland,
        traits=traits,
        manpower=manpower,
        levy=levy,
        owned=owned,
        preset=preset,
        start=start,
        cap=cap,
        upgrade_cost=upgrade_cost,
        parity=parity,
        player_cap=player_cap,
    )
    if len(orders) == 1:
        played = questions.plan(run.game, orders[0], turns=turns, events=events or (), **site)
        run.show(played)
        refusals = list(played.refusals)
    else:
        both = questions.compare_plans(run.game, *orders, turns=turns, events=events or (), **site)
        run.show(both)
        refusals = [f"{name}: {why}" for name in both.names for why in both[name].refusals]
    if refusals:
        print(*refusals, sep="\n", file=sys.stderr)
        raise typer.Exit(1)


@command()
def strike(
    run: Run,
    striker: Annotated[str, typer.Argument(help="A unit with cityStrike.")],
    garrison: Annotated[str, typer.Option(metavar="UNITS", help="The units in the city.")] = "",
    fort: Annotated[bool, typer.Option("--fort", help="The city has a fort.")] = False,
) -> None:
    """The works hits of one strike on a city, and what they do."""
    run.show(questions.strike(run.game, striker, garrison=garrison, fort=fort))
