"""Every unit's worth for its price, the best at each level, the outclassed, and fighting prices."""

from functools import partial
from math import log2
from typing import TYPE_CHECKING

from balance.analysis.purchases.buys import (
    BestByLevel,
    Buys,
    FightingPrices,
    Offer,
    Outclassed,
    Seat,
)
from balance.analysis.purchases.cards.purchases import NEAR, WORTH, about_guns, worth_text
from balance.combat.fight import side_name
from balance.design.numbers import amount, fixed, plural
from balance.render import palette
from balance.render.blocks import Card, Cell, Figure, Fold, HeatMap, Shade, Table, Text, card
from balance.render.common import (
    Row,
    beside,
    left_out,
    legend_above,
    listing,
    name_rows,
    rests_on,
    short,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _ground(seat: Seat) -> str:
    return seat.terrain or "open"


def _army(buys: Buys) -> str:
    return side_name(buys.design, buys.army)


def _shade(buys: Buys, one: Offer, seat: Seat) -> Shade:
    if seat not in one.gains:
        return Shade(tip="It is no buy for this seat, or the fight is too one-sided to tell.")
    gain, value = one.gains[seat], one.value(seat)
    enemy = side_name(buys.design, gain.enemy)
    tip = f"Worth {worth_text(gain, places=1)} for a price of {amount(one.price)}, against {enemy}"
    level = min(1, max(0, 0.5 + log2(value) / 3)) if value else None
    return Shade(worth_text(gain, float(one.price) / 100), level, tip, not buys.basis.assumed)


def _best_buys(buys: Buys) -> Text | None:
    lines = []
    for defending, role in ((False, "attack"), (True, "defence")):
        grounds: dict[str, list[str]] = {}
        for seat in (seat for seat in buys.enemies if seat.defending == defending):
            for one in buys.ranked(seat, buys.tiers[-1])[:1]:
                grounds.setdefault(buys.design.name(one.id), []).append(_ground(seat))
        if len(grounds) == 1:
            everywhere = " in every terrain" if any(seat.terrain for seat in buys.enemies) else ""
            lines.append(f"The best buy for {role} is {next(iter(grounds))}{everywhere}.")
        elif grounds:
            each = "; ".join(f"{name} ({listing(on)})" for name, on in grounds.items())
            lines.append(f"The best buys for {role} are {each}.")
    return Text(" ".join(lines), "good") if lines else None


@card.register
def _(buys: Buys) -> Card:
    offers = [one for one in buys.offers if one.helps]
    heat = HeatMap(
        "Where →\nOne more ↓",
        [short(buys.design.name(one.id)) for one in offers],
        [f"{'Defending' if s.defending else 'Attacking'}, {_ground(s)}" for s in buys.enemies],
        [[_shade(buys, one, seat) for seat in buys.enemies] for one in offers],
        ("a poor buy", "a bargain"),
    )
    idle = [buys.design.name(one.id) for one in buys.offers if not one.helps]
    note = (
        f"100 is as good a buy as more of the army. {WORTH} A blank is a unit with no attack, one "
        "that its attack uses up and so is no buy for defence, or a fight too one-sided to tell. "
        f"Method: {buys.method}."
    )
    if idle:
        note += f" No help in these fights: {listing(idle)}."
    return Card(
        f"What each unit is worth to {_army(buys)}, in percent of its price",
        [
            _best_buys(buys),
            about_guns(buys.bombard, buys.warnings),
            left_out(buys.design, buys.left_out),
            heat if offers else None,
            Text(note, "note"),
            rests_on(buys.basis),
        ],
    )


def _best(buys: Buys, seat: Seat, tier: int) -> Cell:
    def label(one: Offer) -> str:
        return f"{buys.design.name(one.id)} {worth_text(one.gains[seat], float(one.price) / 100)}"

    ranked = buys.ranked(seat, tier)
    new = next((one for one in ranked if one.tier == tier), None)
    return Cell(label(new), badge="holds" if new is ranked[0] else "") if new else Cell("")


def idle_levels(buys: Buys) -> list[int]:
    """Those that unlock no better buy in any fight."""
    leading = {
        tier
        for tier in buys.tiers
        for seat in buys.enemies
        for one in buys.ranked(seat, tier)[:1]
        if one.tier == tier
    }
    return [tier for tier in buys.tiers[1:] if tier not in leading]


@card.register
def _(result: BestByLevel) -> Card:
    buys, lines = result.buys, list[Row | str]()
    for defending, heading in ((False, "Attacking"), (True, "Defending")):
        if seats := [seat for seat in buys.enemies if seat.defending == defending]:
            lines.append(heading)
            lines += [[str(tier), *(_best(buys, s, tier) for s in seats)] for tier in buys.tiers]
    grounds = [name.capitalize() for name in dict.fromkeys(map(_ground, buys.enemies))]
    note = (
        "Each cell has the best of the units that a level unlocks, with its worth in percent of "
        "its price. A highlighted one beats all from lower levels too; otherwise the best buy "
        "is still the last one highlighted above it."
    )
    idle = [str(tier) for tier in idle_levels(buys)]
    answer = (
        Text(f"Levels that unlock no better buy in any of these fights: {listing(idle)}.", "bad")
        if idle
        else Text("Every level unlocks a better buy for some fight.", "good")
    )
    return Card(
        f"The best unit to add to {_army(buys)}, by level and terrain",
        [answer, Table(["Level", *grounds], lines), Text(note, "note"), rests_on(result.basis)],
    )


@card.register
def _(result: Outclassed) -> Card:
    buys, design = result.buys, result.buys.design

    def table(units: list[str]) -> Table:
        lines: list[Row] = []
        for unit in units:
            role = Cell(design.system_field(unit, "role") or "", tip=listing(result.special[unit]))
            betters = [design.name(one) for one in result.by[unit]]
            lines.append([design.name(unit), Cell(betters[0], tip=listing(betters, 40)), role])
        return Table(["Unit", "Always a better buy", "What it is for"], lines)

    spared = [unit for unit in result.by if result.special[unit]]
    more = (
        f"{len(spared)} more outclassed here, whose supports or special rules may count elsewhere"
    )
    dominated = (
        f"{plural(len(result.dominated), 'unit is', 'units are')} dominated: outclassed in every "
        "fight, with no battle rule to make up for it."
    )
    safe = [design.name(one.id) for one in buys.offers if one.helps and one.id not in result.by]
    note = (
        "A unit is outclassed if another, unlocked no later, is at least as good a buy in every "
        "terrain, attacking and defending, and better in one. Movement, cargo, income and "
        "placement limits do not count, and an army of another kind may rank them otherwise."
    )
    if idle := listing(map(design.name, result.unmeasured)):
        note += f" No verdict, as these fights give them nothing to do: {idle}."
    return Card(
        f"Units outclassed as additions to {_army(buys)}",
        [
            Text(dominated, "bad") if result.dominated else Text("No unit is dominated.", "good"),
            table(result.dominated) if result.dominated else None,
            Fold(more, [table(spared)]) if spared else None,
            Text(f"Not outclassed: {listing(safe, 40)}.") if safe else None,
            Text(note, "note"),
            rests_on(result.basis),
        ],
    )


@card.register
def _(result: FightingPrices) -> Card:
    buys = result.buys
    offers = _by_price(buys)
    text = "\n".join(
        f"{buys.design.name(one.id)} costs {amount(one.price)}, and is worth {_range(one)}"
        for one in offers
    )
    note = (
        "At its worth, a unit is as good a buy as more of the army. The mean weighs attack, "
        "defence and each terrain alike. Any price beyond it pays for something else."
    )
    answer = "\n".join(
        f"{verdict}: {listing((buys.design.name(one.id) for one in found), 12)}."
        for verdict, found in (
            ("Too cheap in every fight", too_cheap(buys)),
            ("Too dear in every fight", too_dear(buys)),
        )
        if found
    )
    draw, height = partial(_draw_prices, buys, offers), 1 + 0.22 * len(offers)
    return Card(
        f"What each unit should cost for its fighting alone, beside {_army(buys)}",
        [
            Text(answer, "bad") if answer else None,
            about_guns(None, buys.warnings),
            Figure("Each unit's price and worth", draw, height, text=text) if offers else None,
            Text(note, "note"),
            rests_on(result.basis),
        ],
    )


def _by_price(buys: Buys) -> list[Offer]:
    return sorted((one for one in buys.offers if one.helps), key=lambda one: one.price)


def too_cheap(buys: Buys) -> list[Offer]:
    return [one for one in _by_price(buys) if _ends(one)[0] > one.price * (1 + NEAR)]


def too_dear(buys: Buys) -> list[Offer]:
    return [
        one
        for one in _by_price(buys)
        if _ends(one)[1] < one.price * (1 - NEAR)
        and not any(gain.at_least for gain in one.gains.values())
    ]


def _ends(one: Offer) -> tuple[float, float]:
    worths = [gain.worth for gain in one.gains.values()]
    return min(worths), max(worths)


def _range(one: Offer) -> str:
    least, most = (fixed(end, 0) for end in _ends(one))
    at_least = any(gain.at_least for gain in one.gains.values())
    mean = ("≥" if at_least else "") + fixed(one.mean_worth, 0)
    return mean if least == most else f"{mean} ({least} to {most})"


def _draw_prices(buys: Buys, offers: list[Offer], ax: "Axes") -> None:
    places, ends = range(len(offers)), [_ends(one) for one in offers]
    least, most = zip(*ends, strict=True)
    ax.hlines(places, least, most, color=palette.SKY, lw=4, label="worth, worst to best case")
    ax.plot([one.mean_worth for one in offers], places, "o", color=palette.BLUE, label="mean worth")
    prices = [float(one.price) for one in offers]
    ax.plot(prices, places, "|", color=palette.VERMILION, ms=11, mew=2.2, label="price")
    for place, one in enumerate(offers):
        label = f"costs {amount(one.price)}, worth {_range(one)}"
        beside(ax, label, max(prices[place], most[place]), place, palette.GREY)
    name_rows(ax, [buys.design.name(one.id) for one in offers])
    ax.set_xlim(0, 1.4 * max(*prices, *most))
    ax.set_xlabel("Price († rests on assumed values)" if buys.basis.assumed else "Price")
    ax.grid(axis="x")
    legend_above(ax)
