"""A supply map as a picture, and as text. Zones differ in lightness and outline, not hue alone."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from balance.mechanics.supply.fill import Zone
from balance.mechanics.supply.letters import GOAL, RAILHEAD, START
from balance.mechanics.supply.march import March
from balance.mechanics.supply.zones import SIGNS, SupplyMap
from balance.render import palette
from balance.render.blocks import Figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FILLS = {
    Zone.SUPPLIED: "#7ab8e0",
    Zone.EXTENDED: "#fbe5b4",
    Zone.ISOLATED: "#ffffff",
    Zone.IMPASSABLE: "#56606b",
}
OUTLINES: dict[Zone, Any] = {Zone.SUPPLIED: "-", Zone.EXTENDED: (0, (3, 2))}

_MAP_INCHES = (8.6, 6.5)
_LARGEST_TILE_INCHES = 0.34
_SMALLEST_LETTERED_INCHES = 0.06
_MOST_LETTERED_SOURCES = 300
_MOST_BACKGROUND_STAMPS = 1_500
_WIDEST_SPACED_TEXT = 54
_ROUTE, _HALT = "o", "*"


def map_text(zones: SupplyMap, march: March | None = None) -> str:
    """The zones in signs, with the map's own letters for its cities and markers."""
    typed, terrain = zones.typed, dict(zones.legend.terrain)
    signs = {typed.place(tile): SIGNS[Zone(zone)] for tile, zone in enumerate(zones.zones)}
    key = [f"{sign} {zone.word.title()}" for zone, sign in SIGNS.items()]
    if march:
        signs |= dict.fromkeys(march.route, _ROUTE)
        signs |= {(turn.row, turn.column): _HALT for turn in march.turns}
        key += [f"{_ROUTE} route", f"{_HALT} end of a turn"]
    signs |= {typed.place(tile): c for tile, c in enumerate(typed.letters) if c not in terrain}
    if cut_off := {(depot.row, depot.column): "d" for depot in zones.depots if not depot.linked}:
        signs |= cut_off
        key.append("d depot cut off")
    gap = " " if typed.width <= _WIDEST_SPACED_TEXT else ""
    rows = (
        gap.join(signs[row, column] for column in range(1, typed.width + 1))
        for row in range(1, typed.height + 1)
    )
    return "\n".join([*rows, "", "   ".join(key), ""])


def map_figure(zones: SupplyMap, march: March | None = None) -> Figure:
    counts = ", ".join(f"{count} {zone}" for zone, count in zones.tiles.items())
    says = f"A map of tiles: {counts}" + (f"; with the route of {march.name}" if march else "")
    height = zones.typed.height * _tile_inches(zones) + 0.72
    return Figure(says, partial(_draw, zones, march), height)


def _tile_inches(zones: SupplyMap) -> float:
    across, down = _MAP_INCHES
    return min(_LARGEST_TILE_INCHES, across / zones.typed.width, down / zones.typed.height)


def _draw(zones: SupplyMap, march: March | None, ax: "Axes") -> None:
    import numpy as np
    from matplotlib.colors import to_rgb
    from matplotlib.ticker import MaxNLocator

    typed = zones.typed
    grid = np.frombuffer(zones.zones, np.uint8).reshape(-1, typed.width)
    across, down = (0.5, typed.width + 0.5), (typed.height + 0.5, 0.5)
    colours = np.array([to_rgb(FILLS[zone]) for zone in Zone])
    ax.imshow(colours[grid], extent=(*across, *down), interpolation="none")
    for zone, fill in FILLS.items():
        if zone in zones.zones:
            dashes = OUTLINES.get(zone, "-")
            ink = palette.INK if zone in OUTLINES else palette.GREY
            width = 1.1 if zone in OUTLINES else 0.4
            ax.fill([], [], fc=fill, ec=ink, ls=dashes, lw=width, label=zone.word.title())
    _outline(ax, grid)
    _terrain(ax, zones)
    # Markers stay legible on a large map, where they cover more than their own tile.
    points = min(17.0, max(10.0, _tile_inches(zones) * 72 * 0.85))
    if march:
        _route(ax, march, points)
    _sources(ax, zones, points)
    ax.set(xlim=across, ylim=down, anchor="NW")
    for axis, tiles in ((ax.xaxis, typed.width), (ax.yaxis, typed.height)):
        bins = max(1, min(10, int(tiles * _tile_inches(zones) / 0.4)))
        ticks = MaxNLocator(bins, integer=True, steps=[1, 2, 5, 10]).tick_values(1, tiles + 1)
        axis.set_ticks([1, *(int(tick) for tick in ticks if 1 < tick <= tiles)])
    ax.tick_params(length=2, labelsize=8, colors=palette.GREY)
    ax.spines[:].set_visible(True)
    spacing: dict[str, Any] = {"borderaxespad": 0.3, "columnspacing": 1.2, "handletextpad": 0.5}
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=7, fontsize=8.5, **spacing)


def _outline(ax: "Axes", grid: Any) -> None:
    """Draw each zone's outer edge, leaving out the sides that face impassable ground."""
    import numpy as np

    for zone, dashes in OUTLINES.items():
        xs: list[float] = []
        ys: list[float] = []
        for tiles, along, across in ((grid, xs, ys), (grid.T, ys, xs)):
            better, worse = np.maximum(tiles[:-1], tiles[1:]), np.minimum(tiles[:-1], tiles[1:])
            edge = (better == zone) & (worse < zone) & (worse != Zone.IMPASSABLE)
            # Whole runs, so that the dashes do not start afresh at every tile.
            changes = np.argwhere(np.diff(np.pad(edge, ((0, 0), (1, 1))), axis=1))
            for (line, start), (_, end) in zip(changes[::2], changes[1::2], strict=True):
                along += [start + 0.5, end + 0.5, np.nan]
                across += [line + 1.5, line + 1.5, np.nan]
        ax.plot(xs, ys, color=palette.INK, linewidth=1.1, linestyle=dashes)


def _terrain(ax: "Axes", zones: SupplyMap) -> None:
    """Each tile's own symbol, as one shape stamped many times: text would be far slower."""
    from matplotlib.collections import PathCollection
    from matplotlib.textpath import TextPath
    from matplotlib.transforms import Affine2D, AffineDeltaTransform

    if _tile_inches(zones) < _SMALLEST_LETTERED_INCHES:
        return
    for symbol, _ in zones.legend.terrain:
        if not (tiles := zones.typed.find(symbol)):
            continue
        if len(tiles) > max(_MOST_BACKGROUND_STAMPS, len(zones.zones) // 2):
            continue  # Left blank, the commonest terrain lets the rest stand out.
        shape = TextPath((0, 0), symbol, size=0.6)
        box = shape.get_extents()
        centred = Affine2D().translate(-(box.x0 + box.x1) / 2, -(box.y0 + box.y1) / 2).scale(1, -1)
        stamps = PathCollection(
            [shape.transformed(centred)],
            offsets=[zones.typed.place(tile)[::-1] for tile in tiles],
            offset_transform=ax.transData,
            transform=AffineDeltaTransform(ax.transData),  # type: ignore[arg-type]
            facecolor=palette.INK if zones.ground.costs[tiles[0]] else "white",
            linewidth=0,
            alpha=0.65,
        )
        ax.add_collection(stamps, autolim=False)


def _mark(ax: "Axes", places: Sequence[tuple[int, int]], style: dict[str, Any]) -> None:
    if places:
        rows, columns = zip(*places, strict=True)
        ax.plot(columns, rows, **{"linestyle": "none", "clip_on": False, **style})


def _route(ax: "Axes", march: March, points: float) -> None:
    colour, last = palette.VERMILION, march.turns[-1]
    line = {"color": colour, "linewidth": 1.8}
    _mark(ax, march.route[: last.tiles + 1], {**line, "linestyle": "-"})
    _mark(ax, march.route[last.tiles :], {**line, "linestyle": ":"})
    halts = [(turn.row, turn.column) for turn in march.turns]
    dot = {"marker": "o", "ms": points * 0.42, "color": colour, "mec": "white", "mew": 0.6}
    _mark(ax, halts, {**dot, "label": "End of a turn"})
    if not march.survives:
        # Just clear of the tile, whose letter may be the goal's.
        ax.annotate(
            "destroyed",
            (last.column, last.row),
            (points * 0.5, points * 0.65),
            textcoords="offset points",
            ha="right",
            va="bottom",
            size=8.5,
            color="white",
            weight="bold",
            bbox={"boxstyle": "round,pad=0.2", "fc": palette.INK, "lw": 0},
        )


def _sources(ax: "Axes", zones: SupplyMap, points: float) -> None:
    typed, label = zones.typed, "Depot link"
    for depot in zones.depots:
        if depot.draws_on:
            link = {"linestyle": "-.", "color": palette.INK, "linewidth": 0.9, "label": label}
            _mark(ax, [depot.draws_on, (depot.row, depot.column)], {**link, "zorder": 1.5})
            label = ""
    live = [(one.row, one.column) for one in zones.sources if one.linked]
    live += map(typed.place, typed.find(RAILHEAD))
    cut_off = [(one.row, one.column) for one in zones.depots if not one.linked]
    ends = [typed.place(tile) for tile in typed.find(START + GOAL)]
    for places, shape, face, ink, label in (
        (live, "s", palette.INK, "white", ""),
        (cut_off, "s", "white", palette.INK, "Depot cut off"),
        (ends, "o", "white", palette.INK, ""),
    ):
        style: dict[str, Any] = {"marker": shape, "ms": points, "mfc": face, "mec": palette.INK}
        _mark(ax, places, style)
        if label and places:
            ax.plot([], [], linestyle="none", label=label, **{**style, "ms": 8})
        for row, column in places[:_MOST_LETTERED_SOURCES]:
            letter = typed.letters[(row - 1) * typed.width + column - 1]
            font = {"size": points * 0.68, "weight": "bold", "color": ink}
            ax.text(column, row, letter, font, ha="center", va="center_baseline")
