"""How far each unit's fair price is from today's."""

from functools import partial
from typing import TYPE_CHECKING

from balance.analysis.metagame.cards.parts import price_text
from balance.analysis.metagame.equilibria import Contest, Equilibria, Pick
from balance.analysis.metagame.prices import REACH
from balance.design.numbers import amount
from balance.render import palette
from balance.render.blocks import SIGNS, Figure
from balance.render.common import beside, dot, key_to_dots, legend_above, name_rows, short

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_ROWS = 60

Row = str | tuple[Contest, Pick]


def fair_price_figure(result: Equilibria) -> Figure | None:
    """Each unit where it first has a rival in a theatre: later levels would mostly repeat that."""
    rows: list[Row] = []
    seen: set[tuple[str, str]] = set()
    for contest in result.contests:
        unpriced = contest.mixture.unpriced if contest.mixture else ()
        picks = [
            p for p in contest.picks.values() if p.verdict != "unopposed" and p.id not in unpriced
        ]
        new = [pick for pick in picks if (pick.id, contest.theatre) not in seen]
        seen |= {(pick.id, contest.theatre) for pick in new}
        if new:
            rows.append(contest.title)
            rows += [
                (contest, pick)
                for pick in sorted(new, key=partial(_ratio, result.mixed), reverse=True)
            ]
    rows = rows[:_MOST_ROWS]
    title = "Fair price against today's" if result.mixed else "Where one-type armies change places"
    return Figure(title, partial(_draw, result, rows), 1.1 + 0.2 * len(rows)) if rows else None


def _ratio(mixed: bool, pick: Pick) -> float:
    if pick.fair_price is None:
        return REACH if pick.high or mixed else 1 / REACH
    return min(max(float(pick.fair_price / pick.price), 1 / REACH), REACH)


def _draw(result: Equilibria, rows: list[Row], ax: "Axes") -> None:
    design, marks = result.design, []
    for index, row in enumerate(rows):
        if isinstance(row, str):
            continue
        (contest, pick), x = row, _ratio(result.mixed, row[1])
        mark = contest.basis.mark
        marks.append(mark)
        ax.plot([0.9 / REACH, 1], [index, index], color=palette.RULE, linewidth=0.5, zorder=0)
        ax.plot([1, x], [index, index], color=palette.GREY, linewidth=1.4, zorder=1)
        if pick.fair_price is None:
            ax.plot(x, index, ">" if x > 1 else "<", color=palette.GREY)
        else:
            ax.plot(x, index, **dot(mark))
        fair = pick.fair_price
        moved = "none in reach" if fair is None else f"{amount(pick.price)} → {price_text(pick)}"
        said = "built as it is" if fair == pick.price and not result.mixed else moved
        beside(ax, said + SIGNS.get(mark, ""), max(x, 1), index)
    key_to_dots(ax, marks)
    ax.axvline(1, color=palette.INK, linewidth=0.9, zorder=1)
    names = [row if isinstance(row, str) else short(design.name(row[1].id)) for row in rows]
    name_rows(ax, names, [index for index, row in enumerate(rows) if isinstance(row, str)])
    ax.set(xscale="log", xlim=(0.93 / REACH, 1.4 * REACH))
    ticks = {1 / REACH: f"1/{REACH}", 1 / 2: "1/2", 3 / 4: "3/4", 1: "today's price"}
    ticks |= {1.5: "× 1.5", 2: "× 2", REACH: f"× {REACH}"}
    ax.set_xticks(list(ticks), list(ticks.values()))
    ax.minorticks_off()
    ax.set_xlabel(
        "Fair price where each unit first has a rival: too dear on the left, too cheap on the right"
        if result.mixed
        else "The price at which it would be built alone (left), or first be beaten (right)"
    )
    legend_above(ax)
