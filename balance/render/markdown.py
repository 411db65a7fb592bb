"""Cards as Markdown, for a pull request or patch notes. Figures and heat maps are left out."""

import re
from collections.abc import Iterable, Iterator

from balance.render.blocks import Block, Card, Cell, Code, Fold, Table, Text, Tiles, as_cell

# What Markdown, or a site that shows it, would take as formatting, a link or a mention.
_MARKUP = re.compile(r"[\\`*\[\]<>|~$&#@]|(?<![^\W_])_|_(?![^\W_])")
_STARTS_A_LIST = re.compile(r"^(\d*)([-+=.)])")


def card_markdown(card: Card) -> str:
    return "\n\n".join([f"# {_text(card.title)}", *_parts(card.blocks)]) + "\n"


def _text(text: str) -> str:
    r"""
    >>> print(_text("*.hits of <b>field_gun</b>"))
    \*.hits of \<b\>field_gun\</b\>
    """
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _parts(blocks: Iterable[Block | None]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Text(text, "heading"):
                yield f"## {_text(text)}"
            case Text(text):
                yield _STARTS_A_LIST.sub(r"\1\\\2", _text(text))
            case Tiles(tiles):
                yield "\n".join(f"- {_text(label)}: {_cell(cell, ' ')}" for label, cell in tiles)
            case Table():
                yield "\n".join(_table(block))
            case Code(lines):
                longest = max(map(len, re.findall("`+", "\n".join(lines))), default=0)
                fence = "`" * max(3, longest + 1)
                yield "\n".join([fence, *lines, fence])
            case Fold(summary, inner) if parts := list(_parts(inner)):
                yield from (f"### {_text(summary)}", *parts)


def _cell(cell: Cell, gap: str = "<br>") -> str:
    return gap.join(_text(part) for part in (cell.signed, cell.detail) if part)


def _table(table: Table) -> Iterator[str]:
    yield _row(_text(name.removeprefix(">")) for name in table.columns)
    yield _row("--:" if name.startswith(">") else "---" for name in table.columns)
    for row in table.rows:
        if isinstance(row, str):
            yield _row([f"**{_text(row)}**"])
        else:
            yield _row(_cell(as_cell(cell)) for cell in row)


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
