"""The map maker's notebook, with armies of the map's own units."""

import json
from collections.abc import Collection, Iterator
from typing import Any

from balance.combat.units import is_fielded
from balance.design.design import Design
from balance.design.numbers import Number

FILE = "12-map-maker.ipynb"
_THEATRES = {"land": ("On land", 12), "sea": ("At sea", 6)}
_MOST_TERRAINS, _MOST_VARIANTS = 4, 5
_SPECIAL = {"infrastructure", "defenceless", "immobile", "suicideOnAttack", "suicideOnDefense"}

_OPENING = """\
# What is worth buying on this map?

A gun needs bodies in front of it, so a unit cannot be judged alone. This notebook judges each in \
mixed armies, with its supports. It counts fighting only: before you cut a price, ask what the \
unit earns by moving, carrying or bombing."""
_MISPRICED = """\
## Which units are mispriced?

Two players spend the same budget on any mix, and each attacks the other once. A unit's *worth* is \
the price at which it is as good a buy as the armies that good players build."""
_BUYS = """\
## {title}: what should each unit cost?

Each unit joins an army of {name} in an even fight. Its worth is what more {name} would cost to \
help as much. Blue is a bargain."""
_PRICES = """\
Where the price mark lies inside the bar, the unit is a bargain in some fights and a poor buy in \
others, which gives players a choice. To the left of the bar it is always a bargain. \
Aircraft have one price for land and sea, so read both before you change it."""
_AGAINST = """\
### What to buy against what

The best ways to spend {budget} on an attack against {name}, and on holding off {enemy}."""
_VARIANTS = """\
## What is a technology or a trigger worth?

Each is a variant, which applies to the units of both sides. \
These are the duels that it moves most."""
_DECIDE = """\
## Decide

Start with the units that are always a bargain, since they crowd out the rest. Try a price with \
`edit`, and write the ones that you keep back to the map with \
`balance export NEW.xml --onto MAP.xml`."""


def map_makers_notebook(
    design: Design, game: str, own: Collection[str], variants: list[str]
) -> str:
    """`own` are the units that the chosen player can buy."""
    cells = [
        _cell("markdown", _OPENING),
        _cell(
            "code", f"import balance\n\ngame = balance.load({json.dumps(game, ensure_ascii=False)})"
        ),
        # The report has this already, in the chapter before.
        _cell("markdown", _MISPRICED, "lab-only"),
        _cell("code", "game.metagame(mixed=True, size=2)", "lab-only"),
        *(cell for domain in _THEATRES for cell in _theatre(design, domain, own)),
    ]
    if variants:
        cells.append(_cell("markdown", _VARIANTS))
        shown = variants[:_MOST_VARIANTS]
        cells += (_cell("code", f'game.diff(game.variant("{name}"))') for name in shown)
    cells.append(_cell("markdown", _DECIDE))
    kernel = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
    notebook = {
        "cells": [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells, 1)],
        "metadata": {"balance": {"shares_kernel": True}, "kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def _cell(kind: str, text: str, *tags: str) -> dict[str, Any]:
    metadata = {"tags": tags} if tags else {}
    cell = {"cell_type": kind, "metadata": metadata, "source": text.splitlines(keepends=True)}
    return cell | ({"execution_count": None, "outputs": []} if kind == "code" else {})


def _theatre(design: Design, domain: str, own: Collection[str]) -> Iterator[dict[str, Any]]:
    """The cheapest plain unit is the measure, and the hardest hitter for its price the threat."""

    def price(unit: str) -> Number:
        return design.system.price(design, unit)

    plain = [
        unit
        for unit in design.units
        if design[f"{unit}.domain"] == domain
        and all((price(unit), design[f"{unit}.attack"], design[f"{unit}.defense"]))
        and _SPECIAL.isdisjoint(design[f"{unit}.flags"])
        and is_fielded(design, unit)
    ]
    plain = [unit for unit in plain if unit in own] or plain
    if not plain:
        return
    base = min(plain, key=lambda one: ("firstStrike" in design[f"{one}.flags"], price(one)))
    threat = max(plain, key=lambda one: design[f"{one}.attack"] / price(one))
    title, count = _THEATRES[domain]
    budget = max(1, round(count * price(base) * 2 / 3))
    defenders = max(1, round(count / 2))
    attackers = max(1, round(budget / price(threat)))
    terrains = design.tables("terrains")[:_MOST_TERRAINS] if domain == "land" else ()
    army = json.dumps(f"{count} {base}", ensure_ascii=False)
    # Names go into Markdown as ids, which hold nothing that it would read as markup.
    yield _cell("markdown", _BUYS.format(title=title, name=f"`{base}`"))
    yield _cell(
        "code",
        f"buys = game.buys({army}, terrains={json.dumps(terrains, ensure_ascii=False)})\nbuys",
    )
    yield _cell("markdown", _PRICES)
    yield _cell("code", "buys.prices()")
    yield _cell("markdown", _AGAINST.format(budget=budget, name=f"`{base}`", enemy=f"`{threat}`"))
    yield _cell("code", f'game.best_buy({budget}, "{defenders} {base}")')
    yield _cell("code", f'game.best_buy({budget}, "{attackers} {threat}", defending=True)')
