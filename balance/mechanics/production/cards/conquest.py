"""What an enemy does to a city's Industry: capture, and strikes on its works."""

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING

from balance.design.names import title_of
from balance.design.numbers import PER_MILLE, number, percent
from balance.mechanics.production import ladder
from balance.mechanics.production.capture import Capture
from balance.mechanics.production.cards.plan import currency
from balance.mechanics.production.strike import Strike
from balance.render import palette
from balance.render.blocks import Card, Cell, Figure, Fold, Table, Text, Tiles, card, chart
from balance.render.common import listing, marked, percent_axis, rests_on

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@card.register
def _(result: Capture) -> Card:
    design, lines = result.design, list[list[Cell | str]]()
    for one in result.holdings:
        level = f"{one.industry} {title_of(ladder.level(design, one.industry))}"
        figures = (one.output, one.builds_up_to, one.rebuild)
        memory = str(one.memory or "none") if lines else ""
        lines.append([one.holder, marked(level, result.basis), memory])
        lines[-1] += [marked(str(figure), result.basis) for figure in figures]
    columns = ["Holder", "Industry", ">Memory", ">Output", ">Builds up to tier", ">To rebuild"]
    method = (
        "Memory is the highest Industry at which the holder had kept the city to the end of a "
        "round. Every change of hands also empties the Yard and the queue."
    )
    title = f"A {title_of(result.city)} changes hands" + (
        " within one turn" if result.same_turn else ""
    )
    return Card(
        title + (f", with conquerors capped at {result.cap}" if result.cap else ""),
        [Table(columns, lines), Text(method + currency(design), "note"), rests_on(result.basis)],
    )


@card.register
def _(result: Strike) -> Card:
    design, raid, basis = result.design, result.raid, result.basis
    tiles = [
        ("Works hits", marked(number(result.mean_hits, 2), result.hits_basis, "on average")),
        ("Yard destroyed", marked(percent(result.yard_lost), basis, "on average")),
        ("Industry drops", marked(percent(result.drops_industry), basis, "if it can")),
        ("Striker shot down", marked(percent(result.shot_down), result.hits_basis)),
    ]
    lines: list[list[Cell | str]] = [
        [str(hits), marked(percent(chance), result.hits_basis), _effect(result, hits)]
        for hits, chance in result.hits.items()
    ]
    working: list[list[Cell | str] | str] = []
    for stage in result.working:
        working.append(stage.title)
        working += [
            [marked(s.says, design.basis(s.paths)), number(s.value or 0)] for s in stage.steps
        ]
    counts = Counter(map(design.name, raid.garrison))
    guards = listing(f"{many} × {name}" if many > 1 else name for name, many in counts.items())
    city = "a fortified city" if raid.fort else "a city"
    target = f"{city} held by {guards}" if guards else city
    method = (
        "Solved in exact fractions."
        if result.exact
        else "Solved with a share rounded to 12 places."
    )
    return Card(
        f"{design.name(raid.striker)} strikes {target}",
        [
            Tiles(tiles),
            Table([">Works hits", ">Chance", "Effect"], lines),
            Fold("The working, with strengths per mille", [Table(["Step", ">Value"], working)]),
            Text(method, "note"),
            rests_on(basis),
        ],
    )


def _effect(result: Strike, hits: int) -> Cell:
    if not (name := result.effects[hits]):
        return Cell("None")
    paths = [f"strikeEffects.{name}.{key}" for key in ("says", "yardLost", "dropsIndustry")]
    says, yard, drops = (result.design.values[path] for path in paths)
    loses = f"{number(100 * yard / PER_MILLE)}% of the Yard" + (" and a level" if drops else "")
    return marked(f"{says}: it costs {loses}", result.design.basis(paths[1:]))


@chart.register
def _(result: Strike) -> Figure:
    return Figure("The chance of each number of works hits", partial(_works_hits, result), 2.3)


def _works_hits(result: Strike, ax: "Axes") -> None:
    colour = palette.MARKS[result.hits_basis.mark]
    ax.bar(list(result.hits), [float(chance) for chance in result.hits.values()], color=colour)
    ax.set(xlabel="Works hits", ylabel="Chance" + ("†" if result.hits_basis.assumed else ""))
    ax.locator_params(axis="x", integer=True)
    percent_axis(ax.yaxis)
    ax.grid(axis="y")
