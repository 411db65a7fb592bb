"""The metagame among mixed armies: the armies that are built, and what each unit is worth."""

from balance.analysis.metagame.cards.parts import names, not_judged, price_text, rate
from balance.analysis.metagame.equilibria import Contest, Equilibria, Mixture, Pick
from balance.analysis.metagame.mixed import LEAST_GAIN, LEAST_SAMPLED_GAIN
from balance.analysis.metagame.prices import REACH
from balance.combat.fight import side_name
from balance.design.design import Design
from balance.design.numbers import amount, percent, plural
from balance.render.blocks import Block, Cell, Fold, Table, Text
from balance.render.common import damage_rule, marked, price_cell

# A worth within this share of the price counts as that price.
NEAR = 0.15
_SEARCHES = {
    "proven": "No army gains on these: every way to spend the budget was tried.",
    "best_found": "None of {:,} armies tried gains on these, but a better one may exist.",
    "stopped": "The search stopped after {:,} armies, so better ones may well exist. "
    "Use a smaller budget, or ban some units.",
}


def blocks(result: Equilibria) -> list[Block | None]:
    """The top level of each theatre in full, and the levels below it folded."""
    top, found = result.contests[-1].industry, list[Block | None]()
    for contest in sorted(result.contests, key=lambda one: one.industry != top):
        assert contest.mixture
        budget = f"budget of {amount(contest.mixture.budget)}"
        heading = (
            f"{contest.title}, on a {budget}" if len(result.contests) > 1 else f"On a {budget}"
        )
        body = _contest(result.design, contest, contest.mixture)
        if contest.industry == top:
            found += [Text(heading, "heading"), *body]
        else:
            found.append(Fold(heading, [block for block in body if block]))
    return found


def model(result: Equilibria) -> list[str]:
    guns = ""
    if result.bombard:
        guns = f" Guns shell for {plural(result.bombard, 'turn')} if others can assault."
    return [
        "Each player spends the same budget on any mix of units, which fight cheapest first where "
        "order matters. Each army attacks once, even at a loss. The payoff is price destroyed less "
        "price lost, as a share of the budget, averaged over the two seats. "
        f"{damage_rule(result.design)}{guns}",
        "The best replies to the armies found so far are added until none gains "
        f"{percent(LEAST_GAIN, 1)} of the budget, or {percent(LEAST_SAMPLED_GAIN, 0)} if fights "
        "are sampled. A unit may be built only to use up the change, "
        "so try another budget before you act on a small share.",
        "A unit's worth is the price at which it just pays the armies that are built to buy one "
        "more, giving up that much of the rest. So it is relative to them: if they are too cheap, "
        f"everything else looks too dear. Within {percent(NEAR, 0)} of its price counts as fair.",
    ]


def _contest(design: Design, contest: Contest, mixture: Mixture) -> list[Block | None]:
    basis = contest.basis
    armies = [
        [
            Cell(side_name(design, one.army)),
            Cell(amount(one.price)),
            marked(percent(one.rate, 0), basis),
        ]
        for one in mixture.armies
    ]
    picks = sorted(contest.picks.values(), key=lambda pick: (-pick.high, -_value(pick)))
    units = [
        [
            Cell(design.name(pick.id)),
            marked(rate(pick), basis) if pick.high else Cell("never"),
            price_cell(design, pick.id),
            *_worth(contest, mixture, pick),
        ]
        for pick in picks
        if pick.verdict != "unopposed"
    ]
    searched = _SEARCHES[mixture.status].format(mixture.tried)
    beyond = f"Beyond this budget: {names(design, mixture.too_dear)}."
    return [
        Table(["Army", ">Price", ">Built"], armies),
        Text(searched, "bad" if mixture.status == "stopped" else "note"),
        Table(["Unit", ">Share of spending", ">Price", ">Worth", ""], units) if units else None,
        Text(beyond) if mixture.too_dear else None,
        not_judged(design, contest.unarmed),
    ]


def _worth(contest: Contest, mixture: Mixture, pick: Pick) -> list[Cell]:
    """A search that was stopped may have the wrong armies, so it gives no advice."""
    if pick.id in mixture.unpriced:
        return [Cell(""), Cell("no time to measure")]
    worth = marked(price_text(pick) or f"over {amount(REACH * pick.price)}", contest.basis)
    return [worth, Cell("") if mixture.status == "stopped" else _advice(pick)]


def _value(pick: Pick) -> float:
    return REACH if pick.fair_price is None else float(pick.fair_price / pick.price)


def _advice(pick: Pick) -> Cell:
    """A unit that is built is never called too dear, nor one that is not too cheap."""
    if pick.verdict == "dominant":
        return Cell("nothing else is built", badge="fails")
    if _value(pick) > 1 + NEAR:
        return Cell("too cheap", badge="fails") if pick.high else Cell("a poor fit for this budget")
    if _value(pick) < 1 - NEAR:
        if pick.high:
            return Cell("built, but one more would not pay")
        return Cell("too dear for its fighting", badge="erratum")
    return Cell("earns its price", badge="holds") if pick.high else Cell("close to being built")
