"""What one unit is worth to an army, the best buy for a budget, and the least army that wins."""

from itertools import groupby

from balance.analysis.purchases.armies import serves
from balance.analysis.purchases.budget import BestBuy, Purchase
from balance.analysis.purchases.least import MOST_ATTACKERS, LeastArmy
from balance.analysis.purchases.worth import AddedWorth, Addition, Worth
from balance.combat.fight import side_name
from balance.design.numbers import amount, fixed, percent, plural
from balance.render.blocks import Card, Cell, Table, Text, card
from balance.render.common import Row, marked, rests_on, where

# A worth within this share of the price counts as that price.
NEAR = 0.05
WORTH = (
    "Worth is the price of as much more of the army as would raise its chance as far, "
    "interpolated between whole units. Only fighting counts, not movement, cargo or income."
)


def worth_text(gain: AddedWorth, per: float = 1, places: int = 0) -> str:
    return ("≥" if gain.at_least else "") + fixed(gain.worth / per, places)


def about_guns(bombard: int | None, warnings: tuple[str, ...]) -> Text | None:
    if bombard:
        turns = plural(bombard, "turn")
        says = f"An attacker's guns shell for {turns}, unanswered, and stay out of the assault."
        return Text(says, "note")
    return Text(" ".join(warnings), "assumed") if warnings else None


def _addition(result: Worth, one: Addition) -> Row:
    design, gain = result.design, one.gain
    line: Row = [side_name(design, one.army), side_name(design, one.enemy), percent(one.before, 0)]
    if gain is None:
        if serves(design, result.unit, one.enemy, one.defending):
            return [*line, "", "", "too one-sided to tell"]
        return [*line, "", "", "its attack uses it up" if one.defending else "it has no attack"]
    if abs(gain.worth - result.price) <= result.price * NEAR:
        verdict = Cell("about its price")
    elif gain.worth > result.price:
        verdict = Cell("worth its price", badge="holds")
    else:
        verdict = Cell("" if gain.at_least else "buy more of the army")
    return [*line, percent(gain.chance, 0), marked(worth_text(gain), result.basis), verdict]


def _answer(result: Worth) -> Text | None:
    """Over several armies, those for which it is a good buy. One army's rows say it themselves."""
    measured = [(one, one.gain) for one in result.additions if one.gain]
    if len(measured) <= 2:
        return None
    good = [one for one, gain in measured if gain.worth >= result.price * (1 - NEAR)]
    if len(good) == len(measured):
        return Text("It is worth its price to every one of these armies.", "good")
    if any(gain.at_least and one not in good for one, gain in measured):
        return None
    if not good:
        return Text("It is worth its price to none of these armies.", "bad")
    uses = (
        f"{'defending' if one.defending else 'attacking'} with {side_name(result.design, one.army)}"
        for one in good
    )
    return Text(f"It is worth its price only when {', or '.join(uses)}.", "good")


@card.register
def _(result: Worth) -> Card:
    lines: list[Row | str] = []
    for defending, heading in (
        (False, "Attacking: the chance to win"),
        (True, "Defending: to hold"),
    ):
        if seated := [one for one in result.additions if one.defending == defending]:
            lines += [heading, *(_addition(result, one) for one in seated)]
    name = result.design.name(result.unit)
    return Card(
        f"What one more {name}, at {amount(result.price)}, is worth{where(result.when)}",
        [
            _answer(result),
            Table(["Army", "Against", ">Without", ">With", ">Worth", "Verdict"], lines),
            about_guns(result.bombard, result.warnings),
            Text(f"{WORTH} Method: {result.method}.", "note"),
            rests_on(result.basis),
        ],
    )


@card.register
def _(result: BestBuy) -> Card:
    def line(one: Purchase) -> Row:
        chance = marked(percent(one.chance, 1), result.basis)
        return [side_name(result.design, one.army), amount(one.price), chance]

    lines: list[Row | str] = [*map(line, result.purchases)]
    if result.plain not in result.purchases:
        lines += ["The best of one type alone", line(result.plain)]
    how = (
        "The first is the best: every way to spend the budget in full was tried."
        if result.proven
        else f"The first is the best found among {result.tried:,} armies, by swapping units while "
        "that helped. A better one may exist."
    )
    aim = "hold off" if result.defending else "beat"
    level = "" if result.industry is None else f", up to level {result.industry}"
    enemy = side_name(result.design, result.enemy) + where(result.when)
    return Card(
        f"The best buy for {amount(result.budget)} to {aim} {enemy}{level}",
        [
            Table(["Army", ">Price", ">Holds" if result.defending else ">Wins"], lines),
            about_guns(result.bombard, result.warnings),
            Text(f"{how} Method: {result.method}.", "note"),
            rests_on(result.basis),
        ],
    )


@card.register
def _(result: LeastArmy) -> Card:
    design, lines, answers = result.design, list[Row | str](), []
    for (held, price), group in groupby(result.assaults, lambda a: (a.defenders, a.held_price)):
        priced = f", priced at {amount(price)}" if design.has_prices else ""
        lines.append(f"Against {side_name(design, held)}{priced}")
        assaults = list(group)
        cheapest = min((one.price for one in assaults if one.army), default=None)
        for one in [one for one in assaults if one.army and one.price == cheapest][:1]:
            army = f"{side_name(design, one.army)}, for {amount(one.price)}"
            answers.append(f"To beat {side_name(design, held)}: {army}.")
        for one in assaults:
            win = marked(percent(one.win, 1), result.basis)
            if not one.army:
                mix = side_name(design, one.mix)
                lines.append([f"Even {MOST_ATTACKERS} units fall short: {mix}", "", "", win])
                continue
            badge = "holds" if one.price == cheapest and len(assaults) > 1 else ""
            times = f"{fixed(one.price / price, 1)} ×" if price else ""
            lines.append(
                [side_name(design, one.army), Cell(amount(one.price), badge=badge), times, win]
            )
    note = "Each army grows in the proportions given, and one unit fewer falls short."
    table = Table(["Attack with", ">Price", ">Times the defenders' price", ">Wins"], lines)
    if not design.has_prices:
        table, answers = table.only("Attack with", ">Wins"), []
    elif len({one.mix for one in result.assaults}) > 1:
        note += " The cheapest is highlighted."
    return Card(
        f"The least army that wins {percent(result.wanted, 1).replace('.0%', '%')} of the time"
        + where(result.when),
        [
            Text("\n".join(answers), "good") if answers and len(result.assaults) > 1 else None,
            table,
            about_guns(result.bombard, result.warnings),
            Text(f"{note} Method: {result.method}.", "note"),
            rests_on(result.basis),
        ],
    )
