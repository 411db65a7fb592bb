"""A tournament's figures, and a search for a player's weakness."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from balance.design.names import title_of
from balance.design.numbers import plural
from balance.mechanics.campaign.cards.figures import MODEL_NOTE, metric_cell, metric_text
from balance.mechanics.campaign.exploit import Exploit
from balance.mechanics.campaign.metrics import Metric
from balance.mechanics.campaign.results import Campaign
from balance.mechanics.campaign.tournament import score_name
from balance.render import palette
from balance.render.blocks import (
    Card,
    Cell,
    Figure,
    Finding,
    Table,
    Text,
    card,
    chart,
    findings,
    rows,
)
from balance.render.common import listing, name_rows, percent_axis, rests_on

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_OVERALL = {
    "length": "Turns in a game",
    "conquests": "Games that end in conquest",
    "draws": "Games drawn",
    "first_seat": "The first seat's score",
    "leader_wins": "The score of the leader at turn {turn}",
    "prepared_assaults": "Assaults on a player's city that guns prepared",
    "degraded_captures": "Captures from a player that cost a level",
    "works_discarded": "Works discarded",
    "supply_losses": "Losses to supply, of all losses",
}


def _cell(metric: Metric | None, name: str = "", *, change: bool = False, places: int = 0) -> Cell:
    # A table that has decimals is long, and one without is wide.
    if places:
        return Cell(metric_text(metric, name, change=change, places=places))
    return metric_cell(metric, name, change=change)


def _figures(result: Campaign, name: str, places: int = 1) -> list[Cell]:
    """A metric, and if games were compared, the same without the change and the difference."""
    cells = [_cell(result.metrics[name], name, places=places)]
    if result.tournament.reference:
        cells.append(_cell(result.before[name], name, places=places))
        cells.append(_change(result, name, places))
    return cells


def _change(result: Campaign, name: str, places: int = 1) -> Cell:
    metric = result.differences[name]
    cell = _cell(metric, name, change=True, places=places)
    is_clear = metric is not None and not metric.interval[0] <= 0 <= metric.interval[1]
    return Cell(cell.text + (" !" if is_clear else ""), detail=cell.detail)


@card.register
def _(result: Campaign) -> Card:
    tournament, design = result.tournament, result.tournament.design
    compared = [">Unchanged", ">Difference"] if tournament.reference else []
    labels = {
        name: says.format(turn=design["campaign.leaderTurn"]) for name, says in _OVERALL.items()
    }
    for level, name in enumerate(design.tables("ladder")[1:], 2):
        labels[f"reached.{level}"] = f"Players who reach the {title_of(name)}"
        labels[f"turn_reached.{level}"] = "The turn on which they do"
    overall = [[Cell(says), *_figures(result, name)] for name, says in labels.items()]
    notes = [
        Text(f"{says}: {listing(map(design.name, units), 30)}.", "note")
        for says, units in (
            ("Never built, as the players rate others above them", result.never_built),
            ("Not judged, as the model has no use for them", result.without_role),
        )
        if units
    ]
    if compared:
        says = "Each game was played again without the change, on the same seed."
        notes.append(Text(f"{says} ! marks a difference whose interval leaves out 0.", "note"))
    preset = f", {title_of(tournament.preset)}" if tournament.preset else ""
    maps = " and ".join(tournament.map_names)
    return Card(
        f"{plural(result.games, 'campaign')}: {maps}{preset}, seed {tournament.seed}",
        [
            _scores(result, compared),
            Table(["Over all the games", ">Value", *compared], overall),
            _units(result),
            *notes,
            MODEL_NOTE,
            rests_on(result.basis),
        ],
    )


@findings.register
def _(result: Campaign) -> Iterator[Finding]:
    """The most uneven pairing. Our guesses were not varied, so it is no more than a fact."""
    pairs = [(a.name, b.name) for a, b in result.tournament.pairings if a.name != b.name]
    if both_ways := pairs + [pair[::-1] for pair in pairs]:
        winner, loser = max(both_ways, key=lambda pair: result.score(*pair).interval[0])
        score = result.score(winner, loser)
        doubt = "" if score.interval[0] > 0.5 else ", too few to tell them apart"
        yield Finding(
            f"In a small model at our assumed values, {winner} scores {metric_text(score)} "
            f"against {loser} in {plural(score.games, 'campaign')}{doubt}.",
            size=0.2,
            mark=result.basis.mark,
        )


def _scores(result: Campaign, compared: list[str]) -> Table:
    maps = result.tournament.map_names
    parts = {} if compared else {"seat_1": ">First seat", "seat_2": ">Second seat"}
    parts |= {name: f">{title_of(name)}" for name in maps if len(maps) > 1}
    lines = []
    for pairing in result.tournament.pairings:
        name = score_name(pairing)
        title = Cell(
            " v ".join(one.name for one in pairing), detail=plural(result[name].games, "game")
        )
        by_part = [_cell(result.metrics.get(f"{name}.{part}")) for part in parts]
        lines.append([title, *_figures(result, name, 0), *by_part])
    return Table(["Pairing", ">First's score", *compared, *parts.values()], lines)


def _units(result: Campaign) -> Table:
    design, lines = result.tournament.design, []
    columns = ["Unit", ">Share of builds", ">Share of damage"]
    for unit in design.units:
        names = f"builds.{unit}", f"damage.{unit}"
        seen = [one.get(name) for one in (result.metrics, result.before) for name in names]
        if any(metric and metric.value for metric in seen):
            cells = [_cell(result.metrics[name], places=1) for name in names]
            changes = [_change(result, name) for name in names if result.differences]
            lines.append([Cell(design.name(unit)), *cells, *changes])
    changed = [">Change in builds", ">Change in damage"] if result.differences else []
    return Table([*columns, *changed], lines)


@rows.register
def _(result: Campaign) -> list[dict[str, Any]]:
    return [
        {"metric": name, "value": one.value, "low": one.interval[0], "high": one.interval[1]}
        for name, one in result.metrics.items()
        if one
    ]


@chart.register
def _(result: Campaign) -> Figure:
    height = 0.9 + 0.3 * len(result.tournament.pairings)
    return Figure("The first player's score in each pairing", partial(_draw, result), height)


def _draw(result: Campaign, ax: "Axes") -> None:
    pairings = result.tournament.pairings
    for row, pairing in enumerate(pairings):
        score = result[score_name(pairing)]
        ax.hlines(row, *score.interval, color=palette.SKY, linewidth=3)
        ax.plot(score.value, row, "o", color=palette.BLUE, clip_on=False)
    name_rows(ax, [" v ".join(one.name for one in pairing) for pairing in pairings])
    ax.axvline(0.5, color=palette.GREY, linewidth=0.8)
    ax.set(xlim=(0, 1), xlabel="The first player's score, with its 95% interval")
    percent_axis(ax.xaxis)


@card.register
def _(result: Exploit) -> Card:
    name, theirs = result.opponent
    score, beaten = _cell(result.score), result.score.interval[0] > 0.5
    lines = [
        [key, str(value), str(getattr(theirs, key, "-"))]
        for key, value in result.settings
        if key != "says"
    ]
    verdict = (
        f"{name} can be exploited" if beaten else f"Nothing that clearly beats {name} was found"
    )
    method = (
        f"The best found among {result.tried} settings, in {plural(result.games, 'game')}; better "
        f"may exist. Its score is from {plural(result.score.games, 'game')} that the search did "
        "not see."
    )
    return Card(
        f"What beats {name}?",
        [
            Text(f"{verdict}: the best settings score {score.text} ({score.detail})."),
            Table(["Setting", ">Best found", f">{name}"], lines),
            Text(method, "note"),
            MODEL_NOTE,
            rests_on(result.basis),
        ],
    )
