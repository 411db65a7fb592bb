"""Cards as HTML that needs no script, font or network."""

import json
import os
from collections.abc import Iterable
from dataclasses import asdict
from functools import cache
from html import escape
from importlib.resources import files

from balance.render import palette
from balance.render.blocks import (
    SIGNS,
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
    Shade,
    Table,
    Text,
    Tiles,
    as_cell,
)

CARD_START = "<style data-balance>"
# The environment variable that is set in the kernels of a report.
FOR_A_REPORT = "BALANCE_REPORT"
# As many as fit the width of a report.
_MOST_COLUMNS = 23
# A small chart is not blown up to the width of the page.
_STRETCH = 1.15


@cache
def stylesheet() -> str:
    return files("balance.render").joinpath("results.css").read_text(encoding="utf-8")


def card_html(card: Card, *, styled: bool = True) -> str:
    style = f"{CARD_START}{stylesheet()}</style>" if styled else ""
    # A report has only a notebook's outputs to read, so the findings travel in them.
    found = json.dumps([asdict(one) for one in card.findings]) if card.findings else ""
    carried = _attribute("data-findings", found)
    # Without mathjax_ignore, JupyterLab would typeset a name such as a$b$_c.
    return f'{style}<div class="bal mathjax_ignore"{carried}>{_titled(card)}</div>'


def _titled(card: Card) -> str:
    title = f'<p class="title">{escape(card.title)}</p>' if card.title else ""
    return title + _blocks(card.blocks)


def _blocks(blocks: Iterable[Block | None]) -> str:
    return "".join(_block(block) for block in blocks if block)


def _block(block: Block) -> str:
    match block:
        case Text(text, tone):
            return f'<p class="{tone}">{escape(text)}</p>'
        case Tiles(tiles):
            return f'<div class="tiles">{"".join(_tile(*tile) for tile in tiles)}</div>'
        case Chips(title, chips, strong):
            inside = _small(title) + "".join(_chip(*chip) for chip in chips)
            return f'<div class="chips{" strong" if strong else ""}">{inside}</div>'
        case Deck(cards):
            inside = "".join(f"<div>{_titled(card)}</div>" for card in cards)
            return f'<div class="deck">{inside}</div>'
        case Table():
            return f'<div class="scroll">{_table(block)}</div>'
        case Code(lines):
            tags = [{"+": "ins", "-": "del"}.get(line[:1], "span") for line in lines]
            tagged = (f"<{t}>{escape(line)}\n</{t}>" for t, line in zip(tags, lines, strict=True))
            return f'<pre class="code">{"".join(tagged)}</pre>'
        case HeatMap():
            return _heat_map(block)
        case Fold(summary, blocks, opened):
            inside = f"<summary>{escape(summary)}</summary>{_blocks(blocks)}"
            return f"<details{' open' if opened else ''}>{inside}</details>"
        case Figure():
            widest = f"max-width:{block.width * _STRETCH:.1f}in"
            return f'<div class="chart" style="{widest}">{_images(block)}</div>'
        case Maths(lines, text):
            from balance.render.typeset import svg

            label, drawn = escape(text[:300]), "".join(map(svg, lines))
            return f'<div class="maths" role="img" aria-label="{label}">{drawn}</div>'


def _images(figure: Figure) -> str:
    """A report is also read on phones, where a chart that is only shrunk cannot be."""
    from balance.render.canvas import data_uri

    def image(kind: str, source: str) -> str:
        return f'<img{_attribute("class", kind)} alt="{escape(figure.says)}" src="{source}">'

    if FOR_A_REPORT not in os.environ:
        return image("", data_uri(figure))
    narrow = data_uri(figure, narrow=True)
    return image("off-a-phone", data_uri(figure)) + image("on-a-phone", narrow)


def _attribute(name: str, value: str) -> str:
    return f' {name}="{escape(value)}"' if value else ""


def _small(text: str) -> str:
    return f"<small>{escape(text)}</small>" if text else ""


def _span(cell: Cell, kind: str = "") -> str:
    kind = kind or (cell.mark if cell.mark in SIGNS else "")
    attributes = _attribute("class", kind) + _attribute("title", cell.tip)
    return f"<span{attributes}>{escape(cell.signed)}</span>"


def _tile(label: str, cell: Cell) -> str:
    inside = f"{_small(label)}<b>{_span(cell)}</b>{_small(cell.detail)}"
    return f'<div class="tile {cell.badge}">{inside}</div>'


def _chip(label: str, cell: Cell) -> str:
    value = _span(cell, cell.badge and f"badge {cell.badge}")
    return f'<span class="chip">{escape(label)} <b>{value}</b>{_small(cell.detail)}</span>'


def _table(table: Table) -> str:
    kinds = [' class="n"' if name.startswith(">") else "" for name in table.columns]
    names = (escape(name.removeprefix(">")) for name in table.columns)
    head = "".join(f"<th{kind}>{name}</th>" for kind, name in zip(kinds, names, strict=True))
    body = []
    for row in table.rows:
        if isinstance(row, str):
            body.append(f'<tr class="group"><th colspan="{len(kinds)}">{escape(row)}</th></tr>')
            continue
        cells = (
            f"<td{kind}>{_span(c, c.badge and f'badge {c.badge}')}{_small(c.detail)}</td>"
            for kind, c in zip(kinds, map(as_cell, row), strict=True)
        )
        body.append(f"<tr>{''.join(cells)}</tr>")
    # A figure far from its label is hard to read across.
    narrow = ' class="narrow"' if len(kinds) < 4 and kinds[-1] else ""
    return f"<table{narrow}><thead><tr>{head}</tr></thead><tbody>{''.join(body)}</tbody></table>"


def _shade(shade: Shade) -> str:
    colour = "" if shade.level is None else f"background:{palette.heat(shade.level)}"
    kind = "sourced" if shade.sourced else ""
    attributes = _attribute("style", colour) + _attribute("class", kind)
    return f"<td{attributes}{_attribute('title', shade.tip)}>{escape(shade.text)}</td>"


def _heat_map(heat: HeatMap) -> str:
    ramp = f"background:linear-gradient(90deg,{','.join(map(palette.heat, (0, 0.5, 1)))})"
    low, high = map(escape, heat.scale)
    key = f'<p class="note">{low}<span class="ramp" style="{ramp}"></span>{high}</p>'
    # Long row names take the room of some columns.
    columns = _MOST_COLUMNS - min(8, max(0, max(map(len, heat.rows), default=0) - 16) // 2)
    return "".join(map(_heat_table, heat.strips(columns))) + key


def _heat_table(heat: HeatMap) -> str:
    head = "".join(f"<th><span>{escape(name)}</span></th>" for name in heat.columns)
    body = "".join(
        f"<tr><th>{escape(name)}</th>{''.join(map(_shade, row))}</tr>"
        for name, row in zip(heat.rows, heat.cells, strict=True)
    )
    return (
        f'<div class="scroll"><table class="heat"><thead><tr><th class="corner">'
        f"{escape(heat.corner)}</th>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )
