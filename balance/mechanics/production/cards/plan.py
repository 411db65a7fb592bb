"""Build orders: one played out, several compared, a city's build menu, and payback."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from balance.combat.units import cost_path
from balance.design.design import Design
from balance.design.names import title_of
from balance.design.numbers import PER_MILLE, number, plural
from balance.mechanics.production.building import Buildable
from balance.mechanics.production.cards import plan_charts
from balance.mechanics.production.items import Item
from balance.mechanics.production.payback import Payback
from balance.mechanics.production.plan import Comparison, Plan
from balance.mechanics.production.site import Site
from balance.render.blocks import Card, Cell, Fold, Table, Text, Tiles, card, rows
from balance.render.common import listing, marked, rests_on

_VALUE = "Value is the price of the units finished, with what has been put towards the next."
_BREAK_EVEN = "Upgrades break even on the turn from which they have earned more than they cost."


def currency(design: Design) -> str:
    """A sentence for a game whose prices are not in Works."""
    each = design.values.get("economy.worksEach", 1)
    return f" Prices and output are in units of {each} Works." if each > 1 else ""


def _names(design: Design, items: Iterable[Item]) -> str:
    counted = ((len(list(same)), item.name(design)) for item, same in groupby(items))
    return listing(f"{n} × {name}" if n > 1 else name for n, name in counted) or "nothing"


def _site(design: Design, site: Site) -> str:
    traits = " and ".join(map(title_of, site.traits)) or "no traits"
    where = f"{'A coastal' if site.coastal else 'An inland'} {title_of(site.city)}"
    pool = "unlimited" if site.manpower is None else f"{site.manpower}, plus {site.levy} a turn"
    preset = f"{title_of(site.preset)} setup, " if site.preset else ""
    cost = f", upgrades at × {number(site.upgrade_cost / PER_MILLE)}"
    if site.upgrade_cost == PER_MILLE:
        cost = ""
    return (
        f"{where} with {traits}, at Industry {site.industry} and Integration {site.integration}; "
        f"{preset}cap {site.cap}{cost}; Manpower {pool}." + currency(design)
    )


def _break_even(plan: Plan) -> str:
    if not any(done.item.level for done in plan.completed):
        return ""
    return f"turn {plan.break_even}" if plan.break_even else "never"


@card.register
def _(plan: Plan) -> Card:
    design, basis, plans = plan.design, plan.basis, {"": plan}
    destroyed = f"{plan.destroyed} of it by the enemy" if plan.destroyed else ""
    tiles = [
        ("Turns", marked(str(len(plan.turns)), basis)),
        ("Value", marked(str(plan.value), basis)),
        ("In the Yard", marked(str(plan.yard), basis)),
        ("Discarded", marked(str(plan.discarded), basis, destroyed or f"of {plan.earned} earned")),
    ]
    if even := _break_even(plan):
        tiles.append(("Upgrades break even", marked(even, basis)))
    happenings = Table([">Turn", "What happened"], [[str(n), text] for n, text in plan.notes])
    return Card(
        f"Building {_names(design, plan.script.items)}",
        [
            *(Text(f"Never built: {why}", "bad") for why in plan.refusals),
            Tiles(tiles) if plan.turns else None,
            plan_charts.timeline(plans) if plan.turns else None,
            _orders(plan),
            happenings if plan.turns and plan.notes else None,
            plan_charts.values(plans, {}) if plan.value else None,
            Text(f"{_site(design, plan.script.site)} {_VALUE}", "note"),
            rests_on(basis),
        ],
    )


def _orders(plan: Plan) -> Table:
    design, lines = plan.design, list[list[Cell | str]]()
    for item, turn, price, enqueued in plan.completed:
        turns = [marked(str(figure), plan.basis) for figure in (turn - enqueued, turn)]
        lines.append([item.name(design), _price(plan, item, price), *turns])
    for order, same in groupby(plan.waiting):
        name, state = _names(design, (one.item for one in same)), Cell(order.state)
        if order.state == "building":
            state = marked(f"{min(plan.yard, order.price or 0)} paid", plan.basis)
        elif order.state in ("stalled", "awaiting levy"):
            state = Cell(order.state, badge="fails" if order.reason else "unchecked")
        price_cell = "" if order.price is None else _price(plan, order.item, order.price)
        lines.append([Cell(name, detail=order.reason or ""), price_cell, "", state])
    return Table(["Order", ">Price", ">Turns in the queue", ">Done on turn"], lines)


def _price(plan: Plan, item: Item, price: int) -> Cell:
    path = f"ladder.{item.id}.price" if item.level else cost_path(plan.design, item.id)
    listed = plan.design.values[path]
    if price != listed:
        return marked(str(price), plan.basis, f"list price {listed}")
    return marked(str(price), plan.design.basis([path]))


@rows.register
def _(plan: Plan) -> list[dict[str, Any]]:
    return list(plan.as_json()["timeline"])


@card.register
def _(both: Comparison) -> Card:
    plans, first = dict(zip(both.names, both.plans, strict=True)), both.plans[0]
    overtakes = {name: both.overtakes(name) for name in both.names}
    lines = []
    for name, plan in plans.items():
        done = listing(f"{one.item.name(plan.design)} on {one.turn}" for one in plan.completed)
        leads = f"turn {overtakes[name]}" if overtakes[name] else "" if plan is first else "no"
        figures = (plan.value, plan.yard, plan.discarded, _break_even(plan), leads)
        lines.append([Cell(name), Cell(done or "nothing")])
        lines[-1] += [marked(str(figure), plan.basis) for figure in figures]
    columns = ["Plan", "Completes", ">Value", ">Yard", ">Discarded", ">Breaks even", ">Leads from"]
    method = f"{_VALUE} {_BREAK_EVEN} A plan leads once its value stays above that of the first."
    return Card(
        f"Build orders over {plural(len(first.turns), 'turn')}",
        [
            *(
                Text(f"{name} never finishes: {why}", "bad")
                for name in plans
                for why in plans[name].refusals
            ),
            plan_charts.timeline(plans),
            plan_charts.values(plans, overtakes),
            Table(columns, lines),
            Text(f"{method} {_site(first.design, first.script.site)}", "note"),
            rests_on(both.basis),
        ],
    )


@rows.register
def _(both: Comparison) -> list[dict[str, Any]]:
    return [{"plan": name} | row for name in both.names for row in rows(both[name])]


@card.register
def _(menu: Buildable) -> Card:
    design = menu.design
    offered = [
        [one.item.name(design) + (" upgrade" if one.item.level else "")]
        + [marked(str(figure), one.basis) for figure in (one.price, one.turns or "never")]
        for one in menu.offers
        if not one.refusal
    ]
    refused = [[one.refusal] for one in menu.offers if one.refusal]
    return Card(
        "What the city may build",
        [
            Text(_site(design, menu.site), "note"),
            Table(["Order", ">Price", ">Turns"], offered) if offered else None,
            Fold(f"{len(refused)} refused", [Table(["Why"], refused)]) if refused else None,
            rests_on(menu.basis),
        ],
    )


@card.register
def _(result: Payback) -> Card:
    lines = []
    for city, group in groupby(result.returns, lambda one: one.city):
        returns = list(group)
        lines.append([Cell(title_of(city))])
        lines[-1] += [
            marked(str(one.turns or "never"), one.basis, f"{one.gain:+} a turn") for one in returns
        ]
    upgrades = [f">{title_of(one.upgrade)}, at {one.price}" for one in returns]
    method = "Price over the gain in output, rounded up, counting from when the upgrade completes."
    return Card(
        "Turns for an upgrade to pay back",
        [
            Table(["City", *upgrades], lines),
            Text(method + currency(result.design), "note"),
            rests_on(result.basis),
        ],
    )
