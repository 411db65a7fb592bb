"""The pieces that describe a result. All their text is plain; renderers escape it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, singledispatch
from importlib import import_module
from operator import ne
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Any, Literal

from balance.design.numbers import plural
from balance.result import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Signs as well as colours, so that a mark survives printing and colour blindness.
SIGNS = {"assumed": "†", "edited": "*"}
_MOST_UNMODELLED = 30


@dataclass(frozen=True)
class Cell:
    """`mark` is a provenance, `badge` a verdict's colour, and `detail` a small second line."""

    text: str
    mark: str = ""
    badge: str = ""
    tip: str = ""
    detail: str = ""

    @property
    def signed(self) -> str:
        return self.text + SIGNS.get(self.mark, "") if self.text else ""


@dataclass(frozen=True)
class Text:
    text: str
    tone: Literal["plain", "heading", "note", "assumed", "bad", "good"] = "plain"


@dataclass(frozen=True)
class Tiles:
    """Headline figures, each under its label."""

    tiles: Sequence[tuple[str, Cell]]


@dataclass(frozen=True)
class Table:
    """A column whose name starts with ">" holds numbers. A row that is text heads a group."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Cell | str] | str]

    def only(self, *columns: str) -> "Table":
        places = [self.columns.index(column) for column in columns]
        rows = [row if isinstance(row, str) else [row[n] for n in places] for row in self.rows]
        return Table(columns, rows)


@dataclass(frozen=True)
class Figure:
    """`says` is the text for a reader who cannot see it. Sizes are in inches.

    A terminal shows `text` in its place.
    """

    says: str
    draw: Callable[["Axes"], None]
    height: float = 3.0
    width: float = 8.9
    text: str = ""


@dataclass(frozen=True)
class Maths:
    """Lines of LaTeX, and the same as plain text. Users' names never go in either."""

    lines: Sequence[str]
    text: str


@dataclass(frozen=True)
class Code:
    """Lines of a script, each after its number. A line that starts with + or - is a change."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Shade:
    """A heat-map cell. `level` runs from 0 to 1 through white, and is None for no colour."""

    text: str = ""
    level: float | None = None
    tip: str = ""
    sourced: bool = False


@dataclass(frozen=True)
class HeatMap:
    corner: str
    rows: Sequence[str]
    columns: Sequence[str]
    cells: Sequence[Sequence[Shade]]
    scale: tuple[str, str]

    def strips(self, most: int) -> Iterator["HeatMap"]:
        """A wide map as several of at most so many columns, each without its blank rows."""
        if len(self.columns) <= most:
            yield self
            return
        blanks = [[not cell.text for cell in column] for column in zip(*self.cells, strict=True)]
        start = 0
        while start < len(blanks):
            end = start + most
            if end < len(blanks):
                # Cut where the blanks change most, which is where one theatre ends.
                cuts = range(end, start + most // 2, -1)
                end = max(cuts, key=lambda cut: sum(map(ne, blanks[cut - 1], blanks[cut])))
            parts = (
                (name, row[start:end]) for name, row in zip(self.rows, self.cells, strict=True)
            )
            kept = [(name, row) for name, row in parts if any(cell.text for cell in row)]
            names, cells = [name for name, _ in kept], [row for _, row in kept]
            yield replace(self, rows=names, columns=self.columns[start:end], cells=cells)
            start = end


@dataclass(frozen=True)
class Fold:
    """Detail that a reader can open and close.

    A terminal shows it whole, unless it can say where to find it `elsewhere`.
    """

    summary: str
    blocks: Sequence["Block | None"]
    open: bool = False
    elsewhere: str = ""


@dataclass(frozen=True)
class Chips:
    """Labelled values that flow like words."""

    title: str
    chips: Sequence[tuple[str, Cell]]
    strong: bool = False


@dataclass(frozen=True)
class Deck:
    """Small cards side by side."""

    cards: Sequence["Card"]


Block = Text | Tiles | Table | Figure | Maths | Code | HeatMap | Fold | Chips | Deck


# From the most to the least pressing.
FindingKind = Literal["fault", "imbalance", "doubt", "fact"]


@dataclass(frozen=True)
class Finding:
    """A sentence with its figure, which stands alone at the head of a report or a chapter.

    A `fault` breaks what the design says of itself, an `imbalance` spoils a player's choice, a
    `doubt` limits trust in the numbers, and a `fact` only answers the question. `size`, from 0 to
    1, ranks those of one kind. `mark` is the provenance of the figure.
    """

    says: str
    kind: FindingKind = "fact"
    size: float = 0.5
    mark: str = ""


@dataclass(frozen=True)
class Card:
    title: str
    blocks: Sequence[Block | None]
    findings: Sequence[Finding] = ()


def as_cell(cell: Cell | str) -> Cell:
    return Cell(cell) if isinstance(cell, str) else cell


@singledispatch
def card(result: Result) -> Card:
    """What a notebook, the report and the terminal show."""
    raise TypeError(f"{type(result).__name__} has no card")


@singledispatch
def findings(result: Result) -> Iterable[Finding]:
    """What a reader should take from a result. They read its figures, and fight nothing anew."""
    return ()


@cache
def load_cards(module_name: str) -> None:
    """Import the `cards` beside the module that defines a result, which registers them."""
    name = module_name.rpartition(".")[0] + ".cards"
    for module in iter_modules(getattr(import_module(name), "__path__", ())):
        import_module(f"{name}.{module.name}")


def whole_card(result: Result) -> Card:
    """The card, with its findings and whatever the real game does that the result leaves out."""
    load_cards(result.__module__)
    own, left_out = replace(card(result), findings=tuple(findings(result))), result.unmodelled
    if not left_out:
        return own
    notes = [Text(line, "assumed") for line in left_out[:_MOST_UNMODELLED]]
    if more := left_out[_MOST_UNMODELLED:]:
        notes.append(Text(f"And {len(more):,} more, which --json lists.", "assumed"))
    title = f"Not modelled, so the real game may differ: {plural(len(left_out), 'effect')}"
    return replace(own, blocks=[*own.blocks, Fold(title, notes, open=len(left_out) <= 6)])


@singledispatch
def rows(result: Result) -> list[dict[str, Any]]:
    """The records of `.table()`: by default, the first list of records in its JSON."""
    lists = (value for value in result.as_json().values() if isinstance(value, list))
    return next((found for found in lists if found and isinstance(found[0], dict)), [])


@singledispatch
def chart(result: Result) -> Figure | None:
    """The figure of `.plot()`: by default, the first on its card."""
    return next((block for block in card(result).blocks if isinstance(block, Figure)), None)
