"""The metagame: an overview of several levels, or one level in full."""

from typing import Any

from balance.analysis.metagame.cards import mixed
from balance.analysis.metagame.cards.fair_prices import fair_price_figure
from balance.analysis.metagame.cards.parts import names, not_judged, rate
from balance.analysis.metagame.equal_budgets import budget
from balance.analysis.metagame.equilibria import SOLVER, Contest, Equilibria, Pick
from balance.analysis.metagame.prices import REACH, span
from balance.analysis.metagame.theatres import EVERYWHERE
from balance.design.design import Design
from balance.design.numbers import Number, amount, fixed, percent
from balance.render.blocks import (
    Block,
    Card,
    Cell,
    Figure,
    Fold,
    HeatMap,
    Shade,
    Table,
    Text,
    card,
    chart,
    rows,
)
from balance.render.common import (
    damage_rule,
    left_out,
    listing,
    marked,
    price_cell,
    rests_on,
    short,
    where,
)

_BADGES = {"dominant": "fails", "needed": "holds", "optional": "erratum", "unopposed": "unchecked"}
# The gain that gets the heat map's full colour. A few routs would wash out the close pairings.
_ROUT = 0.4
_NEAREST = 10
_NO_ADVICE = (
    "These prices only say where one-type armies change places, and are no advice: a unit that "
    "helps others loses alone. For what each should cost, use metagame --mixed."
)

_THEATRES = "A theatre holds its own units and the aircraft that can attack them. "


@card.register
def _(result: Equilibria) -> Card:
    contests, name = result.contests, result.design.name
    one_level = len({contest.industry for contest in contests}) == 1
    title = "What is worth building" if result.mixed else "Which army of one type wins"
    title += f": {contests[0].title}" if len(contests) == 1 else ""
    title += where(result.when)
    title += f", without {listing(map(name, result.banned))}" if result.banned else ""
    if result.mixed:
        body = mixed.blocks(result)
    elif one_level:
        body = [*(b for one in contests for b in _in_full(result, one)), Text(_NO_ADVICE)]
    else:
        body = [*_overview(result), Text(_NO_ADVICE)]
    model = mixed.model(result) if result.mixed else _model(result)
    method = f"Method: {' and '.join(result.methods)} odds, then a {SOLVER}."
    sampled = (
        "Some fights were too large to solve and were sampled, so close calls and prices may "
        "be wrong." + ("" if result.mixed else " Use a smaller size, or ban the cheapest aircraft.")
    )
    return Card(
        title,
        [
            Text(sampled, "bad") if "sampled" in result.methods else None,
            left_out(result.design, list(dict.fromkeys(u for c in contests for u in c.left_out))),
            *body,
            Text(f"{result.leaves_out} {method}", "note"),
            Fold("How the armies are compared", [Text(line, "note") for line in model]),
            rests_on(result.basis),
        ],
    )


@rows.register
def _(result: Equilibria) -> list[dict[str, Any]]:
    return [
        {"industry": contest.industry, "theatre": contest.theatre} | unit
        for contest in result.contests
        for unit in contest.as_json()["units"]
    ]


@chart.register
def _(result: Equilibria) -> Figure | None:
    return fair_price_figure(result)


def _model(result: Equilibria) -> list[str]:
    return [
        "Each player builds one type of unit. A pairing's budget is the least that buys "
        f"{result.size} of the cheaper unit and one of the dearer. What is left over buys a "
        "matching chance of one more unit, so both sides spend the same on average.",
        "Each army attacks once, even at a loss. The payoff is price destroyed less price lost, "
        f"as a share of the budget, averaged over the two seats. {damage_rule(result.design)} "
        "An undecided fight counts for the losses so far. A forbidden attack is no fight, and "
        "scores 0.",
        f"{_THEATRES if any(c.theatre != EVERYWHERE for c in result.contests) else ''}"
        "A pick rate is a range where equilibria differ. "
        "A unit is dominant if no army beats it, needed if every "
        "equilibrium builds it, and optional if only some do. A ban costs the share of the "
        "budget that a player loses in each fight when only the opponent may build the unit. One "
        f"price moves at a time, by at most a factor of {REACH}.",
    ]


def _overview(result: Equilibria) -> list[Block | None]:
    design = result.design
    lines = [_summary(design, contest) for contest in result.contests]
    never = f"Never the best army on its own: {names(design, result.never_built)}."
    unarmed = dict.fromkeys(unit for contest in result.contests for unit in contest.unarmed)
    armed = {unit for contest in result.contests for unit in contest.picks}
    return [
        Table(["Where", "Built", ">Stops dominating", "Nearest miss", ">Enters"], lines),
        Text(never) if result.never_built else None,
        not_judged(design, [u for u in design.units if u not in armed and u in unarmed]),
        fair_price_figure(result),
    ]


def _summary(design: Design, contest: Contest) -> list[Cell]:
    built, basis = _picked(contest), contest.basis
    mix = ", ".join(f"{design.name(pick.id)} {rate(pick)}" for pick in built)
    dominant = [pick for pick in built if pick.verdict == "dominant"]
    nearest = _missed(contest)[:1]

    def moves(picks: list[Pick]) -> Cell:
        said = (f"{amount(one.price)} → {_price(one, one.fair_price)}" for one in picks)
        return marked(", ".join(said), basis)

    missed = Cell(names(design, (pick.id for pick in nearest)))
    return [Cell(contest.title), marked(mix, basis), moves(dominant), missed, moves(nearest)]


def _in_full(result: Equilibria, contest: Contest) -> list[Block | None]:
    design, basis = result.design, contest.basis
    built = [
        [
            Cell(design.name(pick.id)),
            Cell(pick.verdict, badge=_BADGES[pick.verdict]),
            marked(rate(pick), basis),
            price_cell(design, pick.id),
            marked(_fair(pick), basis),
            marked(_price(pick, pick.picked_up_to), basis),
            marked("" if pick.ban_cost is None else percent(pick.ban_cost, 1), basis),
            Cell(names(design, pick.instead)),
        ]
        for pick in _picked(contest)
    ]
    missed = [
        [
            Cell(design.name(pick.id)),
            price_cell(design, pick.id),
            marked(_fair(pick), basis),
            Cell(design.name(_nemesis(contest, pick))),
        ]
        for pick in _missed(contest)
    ]
    hopeless = [p.id for p in contest.picks.values() if not p.high and p.fair_price is None]
    never, further = ["Not built alone", ">Price", ">Enters at", "Loses most to"], missed[_NEAREST:]
    columns = [
        ">Pick rate",
        ">Price",
        ">First beaten at",
        ">Built up to",
        ">A ban costs",
        "Without it",
    ]
    return [
        Text(contest.title, "heading") if len(result.contests) > 1 else None,
        Table(["Built", "", *columns], built),
        Table(never, missed[:_NEAREST]) if missed else None,
        Fold(f"{len(further)} more that are not built alone", [Table(never, further)])
        if further
        else None,
        Text(f"Not built alone even at 1/{REACH} of the price: {names(design, hopeless)}.")
        if hopeless
        else None,
        not_judged(design, contest.unarmed),
        Fold("Every pairing", [_pairings(result, contest)]) if len(contest.picks) > 1 else None,
    ]


def _picked(contest: Contest) -> list[Pick]:
    return sorted((p for p in contest.picks.values() if p.high), key=lambda p: (-p.high, -p.low))


def _missed(contest: Contest) -> list[Pick]:
    """The units that a lower price would bring in, the smallest cut first."""
    missed = [pick for pick in contest.picks.values() if not pick.high and pick.fair_price]
    return sorted(missed, key=lambda pick: -(pick.fair_price or 0) / pick.price)


def _nemesis(contest: Contest, pick: Pick) -> str:
    """The built unit that accounts for most of another's loss."""
    return min(_picked(contest), key=lambda one: one.high * contest.payoffs[pick.id][one.id]).id


def _price(pick: Pick, price: Number | None) -> str:
    """A price found for a unit, or else how far up the search went."""
    if pick.verdict == "unopposed":
        return ""
    return f"over {span(pick.price)[1]:,}" if price is None else amount(price)


def _fair(pick: Pick) -> str:
    if pick.fair_price == pick.price:
        return "today's"
    if pick.fair_price is None:
        return _price(pick, None)
    return amount(pick.fair_price)


def _pairings(result: Equilibria, contest: Contest) -> HeatMap:
    name, picks = result.design.name, contest.picks.values()

    def shade(own: Pick, other: Pick) -> Shade:
        if own is other:
            return Shade()
        gain, funds = contest.payoffs[own.id][other.id], budget(own.price, other.price, result.size)
        tip = f"{name(own.id)} against {name(other.id)}: {gain:+.1%} of a budget of {amount(funds)}"
        return Shade(fixed(100 * gain, 0), 0.5 + gain / _ROUT / 2, tip, not contest.basis.assumed)

    labels = [short(name(pick.id)) for pick in picks]
    cells = [[shade(own, other) for other in picks] for own in picks]
    return HeatMap("Against →\n% of budget gained ↓", labels, labels, cells, ("loses", "gains"))
