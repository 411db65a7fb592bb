"""Supply on a typed map: its zones, its depots and a march across it."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from balance.design.names import title_of
from balance.design.numbers import plural
from balance.design.provenance import Basis
from balance.mechanics.supply.cards.picture import map_figure, map_text
from balance.mechanics.supply.fill import Zone
from balance.mechanics.supply.march import March
from balance.mechanics.supply.zones import SupplyMap, SupplySource
from balance.render.blocks import Block, Card, Cell, Fold, Table, Text, Tiles, card, rows
from balance.render.common import marked, rests_on

READINGS = {"tiles": "Reach in tiles", "cost": "Reach as movement cost"}
_MOST_ROWS = 60
_MOST_OPEN_NOTES = 4


def source_name(kind: str, railhead: bool) -> str:
    return title_of(kind) + (" + railhead" if railhead else "")


def model_notes(model: Sequence[str], basis: Basis) -> list[Block]:
    """The summary stays in view when it is folded, so nobody takes the model for the game's."""
    summary = f"Exact for our model, which makes {plural(len(model), 'assumption')} of its own"
    lines = [Text(line, "note") for line in model]
    return [Fold(summary, lines, open=len(model) <= _MOST_OPEN_NOTES), rests_on(basis)]


@card.register
def _(zones: SupplyMap) -> Card:
    counts = [
        (zone.title(), marked(plural(count, "tile"), zones.basis))
        for zone, count in zones.tiles.items()
        if zone != Zone.IMPASSABLE.word
    ]
    return Card(
        f"Supply zones, with {READINGS[zones.reading]}",
        [Tiles(counts), *_map(zones, None), *model_notes(zones.model, zones.basis)],
    )


@card.register
def _(march: March) -> Card:
    basis, last = march.basis, march.turns[-1]
    figures = [
        ("Route", marked(plural(march.route_tiles, "tile"), basis)),
        ("Time", marked(plural(march.turns_needed, "turn"), basis)),
        ("Isolated ground", marked(plural(march.isolated_tiles, "tile"), basis)),
        ("Time isolated", marked(plural(march.isolated_turns, "turn"), basis)),
        ("Strength lost", marked(f"{march.loss_percent}%", basis)),
    ]
    if not march.survives:
        short = march.route_tiles - last.tiles
        where = f"{plural(short, 'tile')} short of the goal" if short else "as it reaches the goal"
        verdict = Text(f"{march.name} is destroyed on turn {last.turn}, {where}.", "bad")
    else:
        left = f"with {100 - last.loss_percent}% of its" if last.loss_percent else "at full"
        verdict = Text(f"{march.name} arrives on turn {last.turn} {left} strength.", "good")
    return Card(
        f"{march.name} on the march, with {READINGS[march.map.reading]}",
        [
            verdict,
            Tiles(figures),
            *_map(march.map, march),
            Fold("Turn by turn", _turns(march), open=len(march.turns) <= 12),
            *model_notes(march.model, basis),
        ],
    )


def _map(zones: SupplyMap, march: March | None) -> list[Block | None]:
    typed = zones.typed
    used = (f"{name} ({c})" for c, name in zones.legend.meanings.items() if c in typed.letters)
    counts = ", ".join(f"{n:,} {zone.title()}" for zone, n in zones.tiles.items() if n)
    size = f"{plural(typed.height, 'row')} by {plural(typed.width, 'column')}"
    cut_off = sum(not depot.linked for depot in zones.depots)
    warning = f"Cut off, and supplying nothing: {cut_off} of {plural(len(zones.depots), 'depot')}."
    outward = sorted(zones.sources, key=lambda source: (not source.linked, source.hops or 0))
    sources = Table(
        ["Source", ">Row", ">Column", ">Reach", ">Cost budget", "Link to a city"],
        [_source(source, zones.basis) for source in outward[:_MOST_ROWS]],
    )
    return [
        replace(map_figure(zones, march), text=map_text(zones, march)),
        Text(f"{size}: {counts}. Typed as: {', '.join(used)}.", "note"),
        Text(warning, "bad") if cut_off else None,
        Fold("Cities and depots", [sources, _more(len(zones.sources))], open=bool(zones.depots)),
    ]


def _source(source: SupplySource, basis: Basis) -> list[Cell | str]:
    link = Cell("") if source.linked else Cell("cut off", badge="fails")
    if source.draws_on and source.hops:
        row, column = source.draws_on
        link = marked(f"{plural(source.hops, 'hop')}, through row {row}, column {column}", basis)
    numbers = (source.row, source.column, source.reach, source.reach_cost)
    return [source_name(source.kind, source.railhead), *map(str, numbers), link]


def _turns(march: March) -> list[Block | None]:
    lines: list[list[Cell | str]] = [
        [
            *map(str, (turn.turn, turn.row, turn.column, turn.tiles)),
            turn.zone.title(),
            str(turn.isolated_turns or ""),
            marked(f"{turn.loss_percent}%", march.basis),
        ]
        for turn in march.turns[:_MOST_ROWS]
    ]
    columns = [">Turn", ">Row", ">Column", ">Tiles so far", "Zone", ">Turns isolated", ">Lost"]
    return [Table(columns, lines), _more(len(march.turns))]


def _more(count: int) -> Text | None:
    left = count - _MOST_ROWS
    return Text(f"And {left:,} more, which the JSON lists.", "note") if left > 0 else None


@rows.register
def _(march: March) -> list[dict[str, Any]]:
    return [asdict(turn) for turn in march.turns]


@rows.register
def _(zones: SupplyMap) -> list[dict[str, Any]]:
    typed, meanings = zones.typed, zones.legend.meanings
    return [
        dict(zip(("row", "column"), typed.place(tile), strict=True))
        | {"tile": meanings[letter], "zone": Zone(zones.zones[tile]).word}
        for tile, letter in enumerate(typed.letters)
    ]
