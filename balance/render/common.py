"""What several cards share: telling what a figure rests on, and the look of a chart."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from balance.design.design import Design
from balance.design.numbers import amount, plural
from balance.design.provenance import Basis, Source
from balance.design.stats import as_typed, is_number
from balance.render import palette
from balance.render.blocks import SIGNS, Cell, Text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Row = list[Cell | str]

MARK_LABELS = {"": "from the documents", "assumed": "rests on assumed values", "edited": "edited"}


def listing(items: Iterable[str], most: int = 8) -> str:
    """
    >>> listing("abcd", most=2)
    'a, b and 2 more'
    """
    items = list(items)
    rest = f" and {len(items) - most} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest


def joined(items: Iterable[str], word: str = "and") -> str:
    """
    >>> joined("abc"), joined("ab", "or"), joined("a")
    ('a, b and c', 'a or b', 'a')
    """
    *first, last = items
    return f"{', '.join(first)} {word} {last}" if first else last


def where(when: Sequence[str]) -> str:
    """A fight's conditions, to end a title with."""
    return f" ({', '.join(when)})" if when else ""


def rests_on(basis: Basis) -> Text:
    parts = [
        f"{SIGNS[kind]} Rests on {plural(len(paths), f'{kind} value')}: {listing(paths)}."
        for kind, paths in (("assumed", basis.assumed), ("edited", basis.edited))
        if paths
    ]
    if not parts:
        return Text(
            "Every value used is the designer's own, or follows from those that are.", "note"
        )
    return Text(" ".join(parts), "assumed" if basis.assumed else "note")


def damage_rule(design: Design) -> str:
    if design.system.free_repair:
        return "Damage to a unit that survives is free."
    return "Damage counts as its share of a unit's price."


def part_of(shown: int, design: Design, how: str = "spread evenly by price") -> Text | None:
    """Says so when a large roster is shown in part."""
    if shown >= len(design.units):
        return None
    return Text(f"This shows {shown} of the {len(design.units):,} units, {how}.", "assumed")


def left_out(design: Design, units: Sequence[str]) -> Text | None:
    """Says which units of a very large roster a question had no room for."""
    says = (
        f"There are too many units to compare, so {len(units):,} are left out, first those that "
        f"repeat another's numbers: {listing(map(design.name, units), 4)}."
    )
    return Text(says, "assumed") if units else None


def marked(text: str, basis: Basis, detail: str = "") -> Cell:
    tip = f"Assumed: {listing(basis.assumed)}" if basis.assumed else ""
    return Cell(text, basis.mark, tip=tip, detail=detail)


def spelled(value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(str, value)) or "none"
    if isinstance(value, bool):
        return str(value).lower()
    if is_script(value):
        return f"a script of {plural(len(value.rstrip().splitlines()), 'line')}"
    return "null" if value is None else str(value) or "none"


def is_script(value: Any) -> bool:
    return isinstance(value, str) and "\n" in value


def value_text(design: Design, path: str, value: Any) -> str:
    return as_typed(design, path, value) if is_number(value) else spelled(value)


def bounds(source: Source) -> str:
    if source.least is None:
        return "" if source.most is None else f"at most {source.most}"
    return f"at least {source.least}" if source.most is None else f"{source.least} to {source.most}"


def value_cell(design: Design, path: str) -> Cell:
    source = design.source(path)
    tip = f"{path} is {source.provenance}: {source.reference}"
    return Cell(value_text(design, path, design.values[path]), source.provenance, tip=tip)


def price_cell(design: Design, unit: str) -> Cell:
    reading = design.recording()
    return marked(amount(design.system.price(reading, unit)), reading.basis())


def short(name: str, most: int = 32) -> str:
    """A name that leaves room for the chart beside it."""
    return name if len(name) <= most else name[: most - 1] + "…"


def dot(mark: str) -> dict[str, Any]:
    """An assumed point is hollow and an edited one a diamond, so colour is never the only cue."""
    colour = palette.MARKS[mark]
    return {
        "marker": "D" if mark == "edited" else "o",
        "markerfacecolor": "white" if mark == "assumed" else colour,
        "markeredgecolor": colour,
        "markeredgewidth": 1.6,
        "markersize": 6.5,
        "linestyle": "none",
    }


def beside(ax: "Axes", text: str, x: float, row: float, colour: str = palette.INK) -> None:
    """A small label just right of a point."""
    ax.annotate(
        text, (x, row), (7, 0), textcoords="offset points", va="center", color=colour, size=8.5
    )


def key_to_dots(ax: "Axes", marks: Iterable[str]) -> None:
    used = set(marks)
    for mark in (mark for mark in MARK_LABELS if mark in used):
        ax.plot([], [], **dot(mark), label=MARK_LABELS[mark])


def legend_above(ax: "Axes") -> None:
    ax.legend(
        loc="lower left", bbox_to_anchor=(0, 1), ncols=4, borderaxespad=0.2, columnspacing=1.2
    )


def name_rows(ax: "Axes", names: Sequence[str], headings: Iterable[int] = ()) -> None:
    """One row for each name, top down. Names on an axis cannot overlap as point labels can."""
    ax.set_yticks(range(len(names)), [short(name) for name in names], parse_math=False)
    ax.set_ylim(len(names) - 0.4, -0.7)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    labels = ax.get_yticklabels()
    for row in headings:
        labels[row].set_fontweight("bold")


def percent_axis(axis: Any) -> None:
    axis.set_major_formatter(lambda value, _: f"{value * 100:.3g}%")
