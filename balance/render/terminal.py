"""Cards as terminal text. Figures are left out."""

from collections.abc import Iterable, Iterator
from io import StringIO

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table as RichTable
from rich.text import Text as RichText

from balance.render.blocks import (
    Block,
    Card,
    Cell,
    Chips,
    Code,
    Deck,
    Figure,
    Fold,
    HeatMap,
    Maths,
    Table,
    Text,
    Tiles,
    as_cell,
)

WIDTH = 110

_STYLES = {
    "heading": "bold",
    "note": "dim",
    "assumed": "yellow",
    "edited": "magenta",
    "bad": "bold red",
    "fails": "bold red",
    "good": "green",
    "holds": "green",
    "erratum": "cyan",
    "unchecked": "dim",
}


def show(card: Card, console: Console | None = None) -> None:
    console = console or Console(highlight=False)
    if not console.is_terminal:
        console.width = WIDTH
    for part in _parts([Text(card.title, "heading") if card.title else None, *card.blocks]):
        # Text is left for the terminal to wrap, so that a formula can be copied whole.
        console.print(part, soft_wrap=isinstance(part, RichText))


def card_text(card: Card) -> str:
    text = StringIO()
    show(card, Console(file=text, force_jupyter=False, force_terminal=False))
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def _parts(blocks: Iterable[Block | None]) -> Iterator[RenderableType]:
    for block in blocks:
        match block:
            case Text(text, tone):
                yield RichText(text, _STYLES.get(tone, ""))
            case Tiles(tiles):
                grid = RichTable(box=box.SIMPLE, show_header=False)
                for label, cell in tiles:
                    grid.add_row(RichText(label), _cell(cell, "  "))
                yield grid
            case Chips(title, chips):
                words = (RichText(f"{label} ") + _cell(cell, " ") for label, cell in chips)
                yield RichText(f"{title}: " if title else "") + RichText("; ").join(words)
            case Deck(cards):
                for card in cards:
                    yield from _parts([Text(f"\n{card.title}", "heading"), *card.blocks])
            case Table():
                yield _table(block)
            case Maths(text=text) | Figure(text=text) if text:
                yield RichText(f"\n{text}")
            case Code(lines):
                styles = {"+": "green", "-": "red"}
                yield RichText("\n").join(RichText(one, styles.get(one[:1], "")) for one in lines)
            case HeatMap():
                yield _heat_map(block)
            case Fold(summary, elsewhere=elsewhere) if elsewhere:
                yield RichText.assemble((f"{summary}. ", "bold"), (elsewhere, "dim"))
            case Fold(summary, inner):
                yield from _parts([Text(summary, "heading"), *inner])


def _cell(cell: Cell, gap: str = "\n") -> RichText:
    detail = (gap + cell.detail, "dim") if cell.detail else ""
    return RichText.assemble((cell.signed, _STYLES.get(cell.badge or cell.mark, "")), detail)


def _table(table: Table) -> RichTable:
    shown = RichTable(box=box.SIMPLE_HEAD)
    for name in table.columns:
        numeric = name.startswith(">")
        title = RichText(name.removeprefix(">"))
        shown.add_column(title, justify="right" if numeric else "left", overflow="fold")
    for row in table.rows:
        if isinstance(row, str):
            shown.add_row(RichText(row, "bold"))
        else:
            shown.add_row(*(_cell(as_cell(cell)) for cell in row))
    return shown


def _heat_map(heat: HeatMap) -> RichText:
    """Columns are numbered, since their names would not fit across a terminal."""
    width = max(map(len, heat.rows), default=0)
    numbers = "".join(f"{index + 1:>3} " for index in range(len(heat.columns)))
    # A dagger on every cell would only run the figures together, so one serves for all.
    figures = [cell for row in heat.cells for cell in row if cell.text]
    all_assumed = bool(figures) and not any(cell.sourced for cell in figures)
    corner = heat.corner.replace("\n", "  ") + ("  (all †)" if all_assumed else "")
    dagger = " " if all_assumed else "†"
    lines = ["", corner, f"{'':{width + 1}}{numbers}"]
    for name, row in zip(heat.rows, heat.cells, strict=True):
        cells = (f"{c.text or '.':>3}{dagger if c.text and not c.sourced else ' '}" for c in row)
        lines.append(f"{name:{width}} {''.join(cells)}")
    key = ", ".join(f"{index} {name}" for index, name in enumerate(heat.columns, 1))
    return RichText("\n".join([*lines, "", f"Columns: {key}."]))
