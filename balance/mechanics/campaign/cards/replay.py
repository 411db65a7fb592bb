"""A game drawn on its map, with what happened."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from math import cos, sin, tau
from typing import TYPE_CHECKING

from balance.design.names import title_of
from balance.mechanics.campaign.replay import Replay
from balance.mechanics.campaign.world import SEATS, CampaignEvent
from balance.render import palette
from balance.render.blocks import Card, Figure, Fold, Table, Text, card
from balance.render.common import legend_above, short

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLOURS = (palette.BLUE, palette.VERMILION, palette.GREY)
_MILESTONES = ("captures", "upgrades")
_KEY = (
    "A circle is a city, sized by class, with its Industry inside, and its name and units beside "
    "it. A square is a column on land and a diamond one at sea, with its units. Dotted links are "
    "by sea, and thick ones cross rough ground."
)
_WORDING = {
    "builds": "{city} built {units}",
    "upgrades": "{city} completed the {level}",
    "leaves": "{units} left {city} for {detail}",
    "lands": "{units} landed at {city}",
    "withdraws": "{units} turned back from {city}",
    "captures": "{units} took {city}",
    "attacks": "{first} attacked {last} at {city}: {detail}",
    "shells": "{first} shelled {last} at {city}",
    "flies": "{units} flew {detail} tiles from {city}",
    "strikes": "{units} struck the works of {city}: {detail}",
    "rebases": "{units} flew from {city} to {detail}",
    "starves": "{units} was lost to isolation near {city}",
    "drowns": "{units} was lost with its transport off {city}",
}


@card.register
def _(replay: Replay) -> Card:
    last = len(replay.turns) - 1
    turn = last if replay.shown is None else replay.shown
    how = "by conquest" if replay.by_conquest else "on the score"
    end = "It is drawn" if replay.winner is None else f"{_seat(replay, replay.winner)} wins {how}"
    held = [
        f"{_seat(replay, seat)} holds "
        + (
            ", ".join(city.name for city in replay.turns[turn].cities if city.owner == seat)
            or "nothing"
        )
        for seat in SEATS
    ]
    figure = Figure(
        f"The map after turn {turn}. {_KEY}",
        partial(_draw, replay, turn),
        4.4,
        text=". ".join(held) + ".",
    )
    return Card(
        f"{' v '.join(replay.players)}, after turn {turn}",
        [
            Text(f"{end} after {last} turns."),
            figure,
            Text(_KEY, "note"),
            _events(replay),
            _forces(replay, turn),
        ],
    )


def _events(replay: Replay) -> Fold | None:
    """Those of the turn shown, or else the milestones of the whole game."""
    if replay.shown is None:
        title = "Captures and upgrades"
        events = [event for event in replay.log if event.verb in _MILESTONES]
    else:
        title, events = "This turn", [event for event in replay.log if event.turn == replay.shown]
    lines = [[str(one.turn), _seat(replay, one.seat), _worded(replay, one)] for one in events]
    table = Table([">Turn", "Player", "Event"], lines)
    return Fold(title, [table], open=replay.shown is not None) if lines else None


def _forces(replay: Replay, turn: int) -> Fold:
    cities, columns = replay.turns[turn]
    places = [(city.owner, city.name, city.units) for city in cities]
    places += [(one.owner, f"{one.origin} to {one.target}", one.units) for one in columns]
    lines = [
        [_seat(replay, seat), place, _army(replay, units)]
        for seat in SEATS
        for owner, place, units in places
        if owner == seat and units
    ]
    return Fold("Forces", [Table(["Player", "Where", "Units"], lines)])


def _seat(replay: Replay, seat: int) -> str:
    name = replay.players[seat]
    return f"{name} (seat {seat + 1})" if len(set(replay.players)) == 1 else name


def _army(replay: Replay, numbers: Iterable[int]) -> str:
    counts = Counter(replay.design.name(replay.kinds[number]) for number in numbers)
    return ", ".join(name if n == 1 else f"{n} × {name}" for name, n in counts.items())


def _worded(replay: Replay, event: CampaignEvent) -> str:
    return _WORDING[event.verb].format(
        city=event.city,
        detail=event.detail or "no effect",
        level=title_of(event.detail),
        units=_army(replay, event.units),
        first=_army(replay, event.units[:1]),
        last=_army(replay, event.units[-1:]),
    )


def _places(replay: Replay) -> dict[str, complex]:
    """Where the map puts its cities, or else a ring."""
    cities = replay.board.cities
    placed = {name: complex(*city.at) for name, city in cities.items() if city.at}
    angles = {name: tau * n / len(cities) for n, name in enumerate(cities)}
    ring = {name: complex(cos(angle), sin(angle)) for name, angle in angles.items()}
    return placed if len(placed) == len(cities) else ring


def _draw(replay: Replay, turn: int, ax: "Axes") -> None:
    design, seen, at = replay.design, replay.turns[turn], _places(replay)
    classes, step = design.tables("cities"), design.values["supply.openGroundStep"]
    for link in replay.board.links:
        a, b = (at[name] for name in link.between)
        rough = design.values.get(f"terrain.{link.terrain}.cost", 0) > step
        style = (":", palette.SKY, 1.6) if link.by == "sea" else ("-", palette.RULE, 1.4)
        line, colour, width = ("-", "#b5cdb0", 4) if rough else style
        ax.plot([a.real, b.real], [a.imag, b.imag], line, color=colour, linewidth=width, zorder=1)

    def mark(spot: complex, shape: str, size: int, owner: int, text: int) -> None:
        ax.plot(spot.real, spot.imag, shape, markersize=size, color=_COLOURS[owner], mec="white")
        ax.text(
            spot.real,
            spot.imag,
            str(text),
            color="white",
            size=7.5,
            ha="center",
            va="center_baseline",
            zorder=2,
        )

    for city in seen.cities:
        kind = replay.board.cities[city.name].kind or design.values["economy.referenceCity"]
        size, spot = 15 + 10 * classes.index(kind) // max(1, len(classes) - 1), at[city.name]
        mark(spot, "o", size, city.owner, city.industry)
        label = short(city.name, 16) + (f" ({len(city.units)})" if city.units else "")
        ax.annotate(
            label,
            (spot.real, spot.imag),
            (size * 0.4 + 1, size * 0.4 + 1),
            textcoords="offset points",
            size=8,
        )
    for column in seen.columns:
        # Short of either city, so that a column at the walls does not hide it.
        along = 0.2 + 0.6 * column.along
        spot = at[column.origin] * (1 - along) + at[column.target] * along
        mark(spot, "D" if column.afloat else "s", 11, column.owner, len(column.units))
    for owner, name in enumerate((_seat(replay, 0), _seat(replay, 1), "neutral")):
        ax.plot([], [], "o", color=_COLOURS[owner], label=f" {name}")
    legend_above(ax)
    ax.margins(0.06, 0.12)
    ax.autoscale_view()  # Or the layout would place the labels before the limits are set.
    ax.set_axis_off()
