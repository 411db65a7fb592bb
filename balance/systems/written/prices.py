"""A price that a formula works out from a unit's resources."""

from balance.design.design import PRICE, Design
from balance.design.errors import at, bad_input
from balance.design.formula import parse, unknown_name
from balance.design.numbers import Number, number
from balance.design.stats import exact


def stats_read(design: Design) -> list[str]:
    return parse(design.values[PRICE]).names() if PRICE in design else []


def price(design: Design, unit: str) -> Number:
    with at(PRICE):
        value = parse(design[PRICE]).value(lambda stat: exact(design[f"{unit}.{stat}"]))
        if isinstance(value, bool | str | tuple):
            raise bad_input("", "it does not give a number", "Add up stats, as in wood + 2 * ore.")
        if value < 0:
            cause = f"it gives {number(value)} for {design.name(unit)}"
            raise bad_input("", cause, "A price is 0 or more.")
    worth: Number = int(value) if value == int(value) else value
    return worth


def vet(design: Design) -> None:
    for name in stats_read(design):
        if name not in design.stats:
            raise unknown_name(name, design.stats, PRICE)
