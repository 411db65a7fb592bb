"""What an experiment's games show, and whether that survives the maps and our guesses."""

from collections.abc import Mapping
from math import ceil
from typing import Any, Literal, NamedTuple

from balance.mechanics.campaign.metrics import Metric
from balance.mechanics.campaign.tournament import Tournament

ALL = "all"
# An effect whose whole interval is within this of nothing is called small.
SMALL = 0.1
# Some of a table's two dozen intervals will mislead by luck. An exception is believed only if an
# interval this many times as wide shows it, which is three standard errors, in enough games.
_WIDER, LEAST_GAMES = 1.5, 10
_MOST_NAMED = 3

# A change to our guesses, and a kind of map. ALL in either place pools the games.
Setting = tuple[str, str]
Standing = Literal["survives", "depends", "unconfirmed", "small", "unknown"]


class Experiment(NamedTuple):
    """The highest of its `metrics` is held against a half.

    With `reference_edits`, each game is played again with those, and the metric's difference is
    held against 0. `above` and `below` say what it means to be on either side.
    """

    measures: str
    above: str
    below: str
    tournament: Tournament
    metrics: tuple[str, ...]
    reference_edits: Mapping[str, Any] | None = None

    @property
    def is_difference(self) -> bool:
        return self.reference_edits is not None

    @property
    def even(self) -> float:
        return 0 if self.is_difference else 0.5


class ExperimentResult(NamedTuple):
    """For a difference, `compared` has the two figures over all the games."""

    experiment: Experiment
    metric: str
    cells: dict[Setting, Metric | None]
    compared: tuple[Metric | None, ...] = ()

    def side(self, cell: Setting) -> int:
        """1 or -1 if the cell's whole interval is above or below even, and otherwise 0."""
        return self._side_of(self.experiment.even, cell, 1)

    def _side_of(self, mark: float, cell: Setting, width: float) -> int:
        if (metric := self.cells[cell]) is None:
            return 0
        low, high = (metric.value + (end - metric.value) * width for end in metric.interval)
        return 1 if low > mark else -1 if high < mark else 0

    @property
    def standing(self) -> Standing:
        side = self.side((ALL, ALL))
        if self._absent(side) or any(self._showing(other) for other in (1, -1) if other != side):
            return "depends"
        if side:
            return "unconfirmed" if self._not_showing(side) else "survives"
        return "small" if self._largest_effect() <= SMALL else "unknown"

    @property
    def survives(self) -> bool:
        """Whether each kind of map and each change shows it, and no single cell the opposite."""
        return self.standing == "survives"

    @property
    def conclusion(self) -> str:
        side, meanings = (
            self.side((ALL, ALL)),
            {1: self.experiment.above, -1: self.experiment.below},
        )
        match self.standing:
            case "survives":
                meaning = _capital(meanings[side])
                return f"{meaning}, on both kinds of map and under every change tried."
            case "depends":
                overall = [f"Over all the games, {meanings[side]}."] if side else []
                exceptions = [
                    f"{_capital(meaning)} with: {', '.join(where)}."
                    for other, meaning in meanings.items()
                    if other != side and (where := self._showing(other))
                ]
                if where := self._absent(side):
                    exceptions.append(f"It is not seen with: {', '.join(where)}.")
                return " ".join(["It depends.", *overall, *exceptions])
            case "unconfirmed":
                where = self._not_showing(side)
                gap = (
                    f"they do not show it with: {', '.join(where)}"
                    if len(where) <= _MOST_NAMED
                    else "they are too few to show that it survives the maps and our guesses"
                )
                return f"Not confirmed. Over all the games {meanings[side]}, but {gap}."
            case "small":
                points = ceil(self._largest_effect() * 100)
                return f"No effect found. Over all the games, any is within {points} points."
        return "No conclusion: the games are too few to tell."

    def _largest_effect(self) -> float:
        overall = self.cells[ALL, ALL]
        return max(abs(end - self.experiment.even) for end in overall.interval) if overall else 1

    def _clearly(self, side: int, mark: float) -> list[Setting]:
        enough = [cell for cell, one in self.cells.items() if one and one.games >= LEAST_GAMES]
        return [cell for cell in enough if self._side_of(mark, cell, _WIDER) == side]

    def _showing(self, side: int) -> list[str]:
        return _named(self._clearly(side, self.experiment.even))

    def _absent(self, side: int) -> list[str]:
        """Where the effect is not shown, and is clearly less than it is over all the games."""
        overall = self.cells[ALL, ALL]
        weaker = self._clearly(-side, overall.value) if side and overall else []
        return _named([cell for cell in weaker if ALL in cell and not self.side(cell)])

    def _not_showing(self, side: int) -> list[str]:
        pooled = [cell for cell in self.cells if ALL in cell and self.side(cell) != side]
        return _named(pooled + [cell for cell in self.cells if self.side(cell) == -side])


def _named(cells: list[Setting]) -> list[str]:
    """The kinds of map and the changes, and then any single cells outside those."""
    wide = list(dict.fromkeys(p for cell in cells if ALL in cell for p in cell if p != ALL))
    narrow = [cell for cell in cells if ALL not in cell and not {*cell} & {*wide}]
    return wide + [f"{change} on the {kind}" for change, kind in narrow]


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]
