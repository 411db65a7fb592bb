"""The map maker's notebook, with armies of the map's own units."""

import json
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from balance.combat.units import is_fielded
from balance.design.design import Design
from balance.design.numbers import Number

Variants = Mapping[str, Mapping[str, Any]]

FILE = "12-map-maker.ipynb"
_THEATRES = {"land": ("On land", 12), "sea": ("At sea", 6)}
_MOST_TERRAINS, _MOST_VARIANTS, _MOST_ON_SALE = 4, 10, 40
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
_OWN = """\
From here on, armies are bought from `on_sale`: up to 40 units of the player that the map was \
imported for. Change that list to ask for another player."""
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
    theatres = [_theatre(design, domain, own) for domain in _THEATRES]
    cells = [
        _cell("markdown", _OPENING),
        _cell("code", f"import balance\n\ngame = balance.load({_typed(game)})"),
        # The report has this already, in the chapter before.
        _cell("markdown", _MISPRICED, "lab-only"),
        _cell("code", "game.metagame(mixed=True, size=2)", "lab-only"),
        *(cell for theatre in theatres for cell in _questions(theatre, variants)),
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


class _Theatre(NamedTuple):
    """`on_sale` are the player's units that fight there, and `is_shared` if there are no others."""

    design: Design
    domain: str
    on_sale: list[str]
    is_shared: bool

    def price(self, unit: str) -> Number:
        return self.design.system.price(self.design, unit)

    def of_domain(self, domain: str) -> list[str]:
        return [unit for unit in self.on_sale if self.design[f"{unit}.domain"] == domain]

    def plain(self, domain: str) -> list[str]:
        return [
            unit
            for unit in self.of_domain(domain)
            if all(self.design[f"{unit}.{stat}"] for stat in ("attack", "defense"))
            and _SPECIAL.isdisjoint(self.design[f"{unit}.flags"])
        ]

    def ban(self, *units: str) -> str:
        """The argument that leaves out these units, and those of other players."""
        lists = [*(() if self.is_shared else ["others"]), *([_typed(units)] if units else ())]
        return f", ban={' + '.join(lists)}" if lists else ""


def _theatre(design: Design, domain: str, own: Collection[str]) -> _Theatre:
    """If the player has no plain unit there, it has everyone's."""
    there = [
        unit
        for unit in design.units
        if design[f"{unit}.domain"] in (domain, "air")
        and design.system.price(design, unit)
        and is_fielded(design, unit)
    ]
    sold = [unit for unit in there if unit in own][:_MOST_ON_SALE]
    if not _Theatre(design, domain, sold, is_shared=False).plain(domain):
        sold = there[:_MOST_ON_SALE]
    return _Theatre(design, domain, sold, is_shared=sold == there)


def _questions(theatre: _Theatre, variants: Variants) -> Iterator[dict[str, Any]]:
    """The cheapest plain unit is the measure, and the hardest hitter for its price the threat."""
    design, domain, price = theatre.design, theatre.domain, theatre.price
    if not (plain := theatre.plain(domain)):
        return

    def is_specialist(unit: str) -> bool:
        return "firstStrike" in design[f"{unit}.flags"] or bool(design[f"{unit}.aaDefense"])

    base = min(plain, key=lambda one: (is_specialist(one), price(one)))
    threat = max(plain, key=lambda one: design[f"{one}.attack"] / price(one))
    title, count = _THEATRES[domain]
    budget = max(1, round(count * price(base) * 2 / 3))
    army, defenders = f"{count} {base}", f"{count // 2} {base}"
    attackers = f"{max(1, round(budget / price(threat)))} {threat}"
    terrains = design.tables("terrains")[:_MOST_TERRAINS] if domain == "land" else ()
    at_sea = theatre.of_domain("air") if domain == "sea" else []
    # Names go into Markdown as ids, which hold nothing that it would read as markup.
    yield _cell("markdown", _BUYS.format(title=title, name=f"`{base}`"))
    if at_sea:
        yield _cell("markdown", _CARRIERS, "keep-open")
    yield _cell("code", f"buys = game.buys({_typed(army)}, terrains={_typed(terrains)})\nbuys")
    yield _cell("markdown", _PRICES)
    yield _cell("code", "buys.prices()")
    against = _AGAINST.format(budget=budget, name=f"`{base}`", enemy=f"`{threat}`")
    yield _cell("markdown", f"{against} {_NO_AIRCRAFT}" if at_sea else against)
    if not theatre.is_shared:
        others = "others = [unit for unit in game.units if unit not in on_sale]"
        yield _cell("markdown", _OWN, "keep-open")
        yield _cell("code", f"on_sale = {_typed(theatre.on_sale)}\n{others}")
    yield _cell("code", f"game.best_buy({budget}, {_typed(defenders)}{theatre.ban()})")
    defence = f"{_typed(attackers)}, defending=True{theatre.ban(*at_sea)}"
    yield _cell("code", f"game.best_buy({budget}, {defence})")
    flier = min(theatre.plain("air"), key=price, default=None)
    yield from _upgrades(theatre, variants, army, flier and f"{army}, {count // 4} {flier}")


def _upgrades(
    theatre: _Theatre, variants: Variants, army: str, raid: str | None
) -> Iterator[dict[str, Any]]:
    """A change to anti-air alone shows only against the `raid`, an enemy with aircraft."""
    by_enemy: dict[str | None, list[str]] = {}
    for name, tables in variants.items():
        stats = {stat for unit in theatre.on_sale for stat in tables.get(unit, ())}
        stats -= {"cost", "batch"}
        if any(giver in theatre.on_sale for giver in tables.get("supports", ())):
            stats.add("supports")
        if stats:
            is_anti_air = all(stat.startswith("aa") for stat in stats)
            by_enemy.setdefault(raid if is_anti_air else None, []).append(name)
    if by_enemy:
        yield _cell("markdown", _VARIANTS)
    for enemy, names in by_enemy.items():
        words = [_typed(army), *map(_typed, names[:_MOST_VARIANTS])]
        words += [f"against={_typed(enemy)}"] if enemy else []
        if more := len(names[_MOST_VARIANTS:]):
            yield _cell("markdown", _MORE.format(shown=_MOST_VARIANTS, more=more), "keep-open")
        asked = f"game.upgrades({', '.join(words)}{theatre.ban()})"
        yield _cell("code", f"upgrades = {asked}\nupgrades")


def _typed(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
