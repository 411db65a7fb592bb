"""Quantities over a grid of values."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from balance.analysis.sweep.layout import MOST_LINES, NO_PLOT, PlotLayout, layout_of
from balance.analysis.sweep.measures import Measure, Measurement
from balance.analysis.sweep.result import Series, Sweep
from balance.design.errors import NoAnswer
from balance.design.numbers import Number, number, percent, plural
from balance.render.blocks import Card, Cell, Figure, Fold, Table, Text, card, chart, rows
from balance.render.common import listing, marked, rests_on, spelled

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_ROWS = 40
_MOST_COLUMNS = 10
_MOST_REASONS = 5


@card.register
def _(sweep: Sweep) -> Card:
    names = listing((measure.name for measure in sweep.measures), 3)
    variants = f" ({' + '.join(sweep.variants)})" if sweep.variants else ""
    layout = layout_of(sweep.axes)
    return Card(
        f"{names} over {' and '.join(axis.path for axis in sweep.axes)}{variants}",
        [
            _figure(sweep, layout) if layout else Text(NO_PLOT, "note"),
            _summary(sweep),
            Fold(plural(len(sweep.points), "point"), _values(sweep), open=layout is None),
            *_notes(sweep),
            rests_on(sweep.basis),
        ],
    )


@rows.register
def _(sweep: Sweep) -> list[dict[str, Any]]:
    return sweep.records()


@chart.register
def figure_of(sweep: Sweep) -> Figure:
    if layout := layout_of(sweep.axes):
        return _figure(sweep, layout)
    raise NoAnswer(NO_PLOT)


def _figure(sweep: Sweep, layout: PlotLayout) -> Figure:
    panels = _panels(sweep, layout)

    def draw(ax: "Axes") -> None:
        from balance.analysis.sweep.cards import sheet

        sheet.draw(sweep, layout, panels, ax)

    says = f"{listing(m.name for m in sweep.measures)} against {layout.across.path}"
    each = 4.4 if layout.up else 3.3 if len(panels) == 1 else 2.6
    return Figure(says + (f" and {layout.up.path}" if layout.up else ""), draw, each * len(panels))


def _panels(sweep: Sweep, layout: PlotLayout) -> list[list[Series]]:
    """Chances share a panel, where each is one line. Anything else has its own scale or limits."""
    panels: list[list[Series]] = []
    shared: list[Series] = []
    for series in sweep.series:
        if layout.up or layout.lines or series.measure.claim or not series.measure.in_percent:
            panels.append([series])
        elif 0 < len(shared) < MOST_LINES:
            shared.append(series)
        else:
            panels.append(shared := [series])
    return panels


def _shown(measure: Measure, value: Number) -> str:
    return percent(value) if measure.in_percent else number(value)


def _cell(measure: Measure, one: Measurement) -> Cell:
    if one.value is None:
        return Cell("–", tip=one.reason)
    interval = " to ".join(_shown(measure, end) for end in one.interval or ())
    cell = marked(_shown(measure, one.value), one.basis, interval)
    return replace(cell, text=f"{one.verdict}  {cell.text}") if one.verdict else cell


def _summary(sweep: Sweep) -> Table:
    claims = any(measure.claim for measure in sweep.measures)
    lines = []
    for series in sweep.series:
        measure, claim = series.measure, series.measure.claim
        answered = [one for one in series.readings if one.value is not None] or [Measurement()]
        ends = (end(answered, key=lambda one: one.value or 0) for end in (min, max))
        line = [
            Cell(measure.name, detail=(claim and claim.says) or ""),
            *(_cell(measure, one) for one in (series.today, *ends)),
        ]
        if claim:
            holds = sum(one.verdict == "holds" for one in series.readings)
            line += [
                Cell(claim.stated, claim.threshold),
                marked(f"{holds:,} of {len(series.readings):,}", series.basis),
            ]
        elif claims:
            line += [Cell(""), Cell("")]
        lines.append(line)
    return Table(
        ["Quantity", ">Today", ">Least", ">Most", *(["Claim", ">Holds at"] if claims else [])],
        lines,
    )


def _values(sweep: Sweep) -> list[Table | Text]:
    axes, measures = sweep.axes, sweep.measures
    if len(axes) == 2 and len(measures) == 1 and len(axes[1].values) <= _MOST_COLUMNS:
        width, cells = len(axes[1].values), sweep.series[0].readings
        columns = [
            f"{axes[0].path} ↓  {axes[1].path} →",
            *(f">{spelled(v)}" for v in axes[1].values),
        ]
        total = len(axes[0].values)
        lines = [
            [Cell(spelled(value)), *(_cell(measures[0], c) for c in cells[row * width :][:width])]
            for row, value in enumerate(axes[0].values[:_MOST_ROWS])
        ]
    else:
        columns = [(">" if axis.numeric else "") + axis.path for axis in axes]
        columns += [f">{measure.name}" for measure in measures]
        total = len(sweep.points)
        lines = [
            [*(Cell(spelled(value)) for value in values.values()), *map(_cell, measures, point)]
            for _, (values, point) in zip(range(_MOST_ROWS), sweep.located(), strict=False)
        ]
    rest = f"The first {_MOST_ROWS} of {total:,} rows. The CSV and .table() have them all."
    return [Table(columns, lines), *([Text(rest, "note")] if total > _MOST_ROWS else [])]


def _notes(sweep: Sweep) -> Iterator[Text]:
    gaps = sweep.gaps.most_common()
    for reason, count in gaps[:_MOST_REASONS]:
        yield Text(f"No answer at {plural(count, 'point')}: {reason}", "bad")
    if more := len(gaps[_MOST_REASONS:]):
        yield Text(f"The CSV and .table() give {plural(more, 'more reason')}.", "note")
    if unread := sweep.unread:
        yield Text(f"No quantity here reads {listing(unread)}, which changes nothing.", "bad")
    for series in sweep.series:
        name, claim = series.measure.name, series.measure.claim
        if claim and claim.threshold == "assumed":
            yield Text(f"† The limit of {name} is assumed.", "assumed")
        if fitted := series.circular:
            yield Text(f"{name} is circular: {listing(fitted)} was fitted to it.", "assumed")
    if assumed := sweep.assumed_today:
        yield Text(f"† Today's value is assumed for {listing(assumed)}.", "assumed")
    if inexact := [one.measure.name for one in sweep.series if one.method == "float"]:
        yield Text(f"Not exact: some points of {listing(inexact)} use floating point.", "note")
    if sampled := [one.measure.name for one in sweep.series if one.method == "sampled"]:
        yield Text(f"Sampled, on the same seeds, with 95% intervals: {listing(sampled)}.", "note")
    if sweep.method == "exact":
        yield Text("Every answer is exact. Lines between the points are interpolated.", "note")
