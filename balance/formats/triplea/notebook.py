"""The map maker's notebook, with armies of the map's own units."""

import json
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from balance.combat.units import is_fielded
from balance.design.design import Design
from balance.design.numbers import Number

Variants = Mapping[str, Mapping[str, Any]]

FILE = "12-map-maker.ipynb"
_THEATRES = {"land": ("On land", 12), "sea": ("At sea", 6)}
_MOST_TERRAINS, _MOST_VARIANTS = 4, 10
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
_CARRIERS = """\
Aircraft are counted here without the carriers that they need to stay at sea, and a carrier \
without its aircraft. So read their worths together."""
_NO_AIRCRAFT = "Aircraft are left out of the defence, which they could join only from a carrier."
_VARIANTS = """\
### What is a technology or a trigger worth?

Each is a variant. This is the worth of the units that it changes, without it and with it."""
_MORE = "These are the first {shown}. The game's variants folder has {more} more to try."
_DECIDE = """\
## Decide

Start with the units that are always a bargain, since they crowd out the rest. Try a price with \
`game.edit`, or a technology with `game.variant`, and ask again. Write the prices that you keep \
back to the map with `balance export NEW.xml --onto MAP.xml`."""


def map_makers_notebook(design: Design, game: str, own: Collection[str], variants: Variants) -> str:
    """`own` are the units that the chosen player can buy."""
    cells = [
        _cell("markdown", _OPENING),
        _cell("code", f"import balance\n\ngame = balance.load({_typed(game)})"),
        # The report has this already, in the chapter before.
        _cell("markdown", _MISPRICED, "lab-only"),
        _cell("code", "game.metagame(mixed=True, size=2)", "lab-only"),
        *(cell for domain in _THEATRES for cell in _theatre(design, domain, own, variants)),
        _cell("markdown", _DECIDE),
    ]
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


def _theatre(
    design: Design, domain: str, own: Collection[str], variants: Variants
) -> Iterator[dict[str, Any]]:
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
    army, at_sea = f"{count} {base}", domain == "sea"
    aircraft = [unit for unit in design.units if design[f"{unit}.domain"] == "air"]
    ban = f", ban={_typed(aircraft)}" if at_sea and aircraft else ""
    # Names go into Markdown as ids, which hold nothing that it would read as markup.
    yield _cell("markdown", _BUYS.format(title=title, name=f"`{base}`"))
    if ban:
        yield _cell("markdown", _CARRIERS, "keep-open")
    yield _cell("code", f"buys = game.buys({_typed(army)}, terrains={_typed(terrains)})\nbuys")
    yield _cell("markdown", _PRICES)
    yield _cell("code", "buys.prices()")
    against = _AGAINST.format(budget=budget, name=f"`{base}`", enemy=f"`{threat}`")
    yield _cell("markdown", f"{against} {_NO_AIRCRAFT}" if ban else against)
    yield _cell("code", f'game.best_buy({budget}, "{defenders} {base}")')
    yield _cell("code", f'game.best_buy({budget}, "{attackers} {threat}", defending=True{ban})')
    fliers = [unit for unit in aircraft if design[f"{unit}.attack"] and price(unit)]
    flier = min(fliers, key=lambda one: (one not in own, price(one)), default=None)
    raid = flier and f"{army}, {count // 4} {flier}"
    yield from _upgrades(design, domain, variants, army, raid)


def _upgrades(
    design: Design, domain: str, variants: Variants, army: str, raid: str | None
) -> Iterator[dict[str, Any]]:
    """A change to anti-air alone shows only against the `raid`, an enemy with aircraft."""
    by_enemy: dict[str | None, list[str]] = {}
    for name, tables in variants.items():
        changes = {unit: [*tables[unit]] for unit in tables if unit in design.units}
        changes |= {unit: ["supports"] for unit in tables.get("supports", ())}
        stats = [
            stat
            for unit, its in changes.items()
            if design[f"{unit}.domain"] in (domain, "air") and is_fielded(design, unit)
            for stat in its
            if stat not in ("cost", "batch")
        ]
        if stats:
            is_anti_air = all(stat.startswith("aa") for stat in stats)
            by_enemy.setdefault(raid if is_anti_air else None, []).append(name)
    if by_enemy:
        yield _cell("markdown", _VARIANTS)
    for enemy, names in by_enemy.items():
        words = [_typed(army), *map(_typed, names[:_MOST_VARIANTS])]
        words += [f"against={_typed(enemy)}"] if enemy else []
        code = f"upgrades = game.upgrades({', '.join(words)})\nupgrades"
        if more := len(names[_MOST_VARIANTS:]):
            yield _cell("markdown", _MORE.format(shown=_MOST_VARIANTS, more=more), "keep-open")
        yield _cell("code", code)


def _typed(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
