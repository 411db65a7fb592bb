"""Law 1: the multipliers' intervals, build times against the band, and the law in symbols."""

from functools import partial
from typing import TYPE_CHECKING, Any

from balance.design.design import Design
from balance.design.numbers import number
from balance.mechanics.laws.build_time import Build, BuildTimes, Interval, Multipliers, Tier
from balance.mechanics.laws.solved_law import LETTERS, SolvedLaw
from balance.render import palette
from balance.render.blocks import SIGNS, Card, Cell, Figure, Maths, Table, Text, card, rows
from balance.render.common import (
    beside,
    dot,
    key_to_dots,
    legend_above,
    listing,
    marked,
    name_rows,
    rests_on,
    short,
    value_cell,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@card.register
def _(result: Multipliers) -> Card:
    design = result.design
    columns = ["Industry", ">In force", ">Works a turn", ">The law allows", "Its ends are set by"]
    columns += [">Derived", ">Band alone"]
    lines = [
        [
            Cell(f"{tier.industry}\N{NO-BREAK SPACE}{tier.name}"),
            value_cell(design, f"ladder.{design.tables('ladder')[tier.industry - 1]}.multiplier"),
            Cell(str(tier.output)),
            marked(_span(tier.law), tier.basis),
            _setters(design, tier.law),
            marked("none" if tier.derived is None else str(tier.derived), tier.basis),
            marked(_span(tier.band), tier.basis),
        ]
        for tier in result.tiers
    ]
    method = (
        f"Exact. The law allows a multiplier if every unit of the tier takes {result.least_turns} "
        f"to {result.most_turns} turns and the next upgrade takes its stated turns; the band alone "
        f"drops that last demand. Derived is the least multiple of {result.tiers[0].step} allowed."
    )
    figure = Figure("Allowed multipliers by tier", partial(_intervals, result), _height(result))
    return Card(
        "Industry multipliers, per mille",
        [
            *(Text(trouble, "bad") for trouble in map(_trouble, result.tiers) if trouble),
            Table(columns, lines),
            figure,
            Text(method, "note"),
            rests_on(result.basis),
        ],
    )


@card.register
def _(times: BuildTimes) -> Card:
    result = times.multipliers
    builds = [(tier, build) for tier in result.tiers for build in tier.builds]
    off = [build.name for tier, build in builds if _is_off(tier, build)]
    height = 1 + 0.2 * (len(builds) + len(result.tiers))
    verdict = f"Breaking the law: {listing(off)}." if off else "Every build time obeys the law."
    return Card(
        "Turns to build at the reference city",
        [
            Text(verdict, "bad" if off else "good"),
            Figure("Build times against the band", partial(_build_times, result), height),
            rests_on(result.basis),
        ],
    )


@card.register
def _(law: SolvedLaw) -> Card:
    from sympy import latex

    tiers = law.multipliers.tiers
    lines = [
        rf"t - 1 < {latex(law.turns)} \leq T \quad \Leftrightarrow \quad "
        rf"{latex(law.low)} \leq m < {latex(law.high)}"
    ]
    solved = [
        [Cell(f"{tier.industry} {tier.name}")]
        + [marked(text, tier.basis) for text in (_real_span(interval), _span(tier.law))]
        for tier, interval in zip(tiers, law.intervals, strict=True)
    ]
    used = [f"{letter} is {says}" for letter, says in LETTERS.items() if letter in lines[0]]
    return Card(
        "The build-time law, solved for the multiplier",
        [
            Maths(lines, f"{law.low} <= m < {law.high}"),
            Text("; ".join(used) + ".", "note"),
            Table(["Industry", ">Over the reals", ">With output floored"], solved),
            rests_on(law.multipliers.basis),
        ],
    )


@rows.register
def _(law: SolvedLaw) -> list[dict[str, Any]]:
    pairs = zip(law.multipliers.tiers, law.intervals, strict=True)
    return [{"industry": tier.industry, "interval": interval} for tier, interval in pairs]


def _span(interval: Interval) -> str:
    if interval.high is None:
        return f"{interval.low} or more"
    return f"{interval.low}–{interval.high}" if interval.low in interval else "nothing"


def _real_span(interval: Any) -> str:
    if interval.is_empty:
        return "nothing"
    top = f" < {number(float(interval.end), 1)}" if interval.end.is_finite else ""
    return f"{number(float(interval.start), 1)} ≤ m{top}"


def _setters(design: Design, law: Interval) -> Cell:
    low, high = (
        listing((f"{build.name} ({build.price})" for build in end), 2) or "nothing"
        for end in (law.low_by, law.high_by)
    )
    basis = design.basis(build.path for build in (*law.low_by, *law.high_by))
    return marked(low if low == high else f"low: {low}; high: {high}", basis)


def _trouble(tier: Tier) -> str | None:
    if tier.conflict or tier.multiplier in tier.law:
        return tier.conflict
    return f"The {tier.name}'s multiplier of {tier.multiplier} is outside {_span(tier.law)}."


def _is_off(tier: Tier, build: Build) -> bool:
    return not build.least <= (tier.turns(build) or 0) <= build.most


def _height(result: Multipliers) -> float:
    return 0.9 + 0.42 * len(result.tiers)


def _intervals(result: Multipliers, ax: "Axes") -> None:
    tiers = result.tiers
    edge = 1.06 * max(max(t.multiplier, t.band.high or 0, t.high or 0, t.low) for t in tiers)
    bars = (("band", "the band alone", "#c5e0f0"), ("law", "the whole law", palette.BLUE))
    for which, label, colour in bars:
        spans = [getattr(tier, which) for tier in tiers]
        widths = [max(0, (edge if s.high is None else s.high + 1) - s.low) for s in spans]
        ax.barh(range(len(tiers)), widths, 0.36, [s.low for s in spans], color=colour, label=label)
    places = [row - 0.3 for row in range(len(tiers))]
    ax.plot([t.multiplier for t in tiers], places, "v", color=palette.INK, label="in force")
    for row, tier in enumerate(tiers):
        if tier.low not in tier.law:
            ends = [tier.high or 0, tier.low]
            ax.plot(ends, [row, row], "x:", color=palette.VERMILION, label="_conflict")
    name_rows(ax, [f"{t.industry} {t.name}{SIGNS.get(t.basis.mark, '')}" for t in tiers])
    ax.set(xlabel="Multiplier, per mille", xlim=(0, edge))
    ax.grid(axis="x")
    legend_above(ax)


def _build_times(result: Multipliers, ax: "Axes") -> None:
    least, most = result.least_turns, result.most_turns
    names: list[str] = []
    headings, marks, longest = [], [], most
    for tier in result.tiers:
        headings.append(len(names))
        names.append(f"{tier.name}, {tier.output} a turn")
        for build in sorted(tier.builds, key=lambda build: (build.is_upgrade, build.price)):
            turns, row = tier.turns(build), len(names)
            marks.append(result.design.basis([build.path]).mark)
            names.append(f"{short(build.name, 24)} ({build.price})")
            if turns is not None:
                longest = max(longest, turns)
                ax.plot([0, turns], [row, row], color=palette.RULE, linewidth=1)
                ax.plot(turns, row, **dot(marks[-1]))
                colour = palette.VERMILION if _is_off(tier, build) else palette.INK
                text = f"{turns}{' breaks the law' * _is_off(tier, build)}"
                beside(ax, text, turns, row, colour)
    ax.axvspan(least, most, color=palette.WASH, zorder=0, label=f"{least} to {most} turns")
    key_to_dots(ax, marks)
    name_rows(ax, names, headings)
    ax.set(xlabel="Turns", xlim=(0, longest * 1.2))
    ax.locator_params(axis="x", integer=True)
    legend_above(ax)
