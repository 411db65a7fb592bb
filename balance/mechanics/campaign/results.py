"""What a tournament's games came to."""

from dataclasses import dataclass
from typing import Any

from balance.design.errors import NoAnswer, quote, unknown
from balance.design.provenance import Basis
from balance.mechanics.campaign.metrics import Metric, Totals
from balance.mechanics.campaign.tournament import (
    Tournament,
    WorkerOptions,
    model_of,
    played,
    score_name,
)
from balance.result import Result

LEFT_OUT = (
    "Tiles, fog, initiative and the command layer.",
    "Administrators, depots, construction, carriers, airdrops and repair in the field.",
    "Draft, the cost of rough ground to vehicles, and the cutting of supply by the enemy.",
)


@dataclass(frozen=True, eq=False, repr=False)
class Campaign(Result):
    """`campaign["length"]` is a metric. One in which no game had a part is None.

    With a reference, `before` has its metrics, and `differences` ours less those.
    """

    tournament: Tournament
    metrics: dict[str, Metric | None]
    before: dict[str, Metric | None]
    differences: dict[str, Metric | None]
    never_built: tuple[str, ...]
    without_role: tuple[str, ...]
    basis: Basis

    @property
    def games(self) -> int:
        return self.tournament.games

    @property
    def unmodelled(self) -> tuple[str, ...]:
        return LEFT_OUT

    def __getitem__(self, name: str) -> Metric:
        if name not in self.metrics:
            raise unknown("metric", name, self.metrics)
        if (metric := self.metrics[name]) is None:
            raise NoAnswer(f"No game had a part in {quote(name)}.")
        return metric

    def score(self, player: str, opponent: str) -> Metric:
        """A player's share of the points against another, a draw counting half."""
        if (name := f"score.{opponent}.{player}") in self.metrics and player != opponent:
            value, (low, high), games = self[name]
            return Metric(1 - value, (1 - high, 1 - low), games)
        return self[f"score.{player}.{opponent}"]

    def as_json(self) -> dict[str, Any]:
        tournament, pairings = self.tournament, []
        for pairing in tournament.pairings:
            name = score_name(pairing)
            score, interval, games = self[name]
            players = [one.name for one in pairing]
            pairings.append(
                {"players": players, "score": score, "interval": list(interval), "games": games}
            )
        compared = {"before": _json(self.before), "differences": _json(self.differences)}
        return {
            "games": self.games,
            "pairings": pairings,
            "metrics": _json(self.metrics),
            **(compared if tournament.reference else {}),
            "never_built": list(self.never_built),
            "without_role": list(self.without_role),
            "seed": tournament.seed,
            "preset": tournament.preset,
            "maps": list(tournament.map_names),
            "method": "sampled",
            "assumes": list(self.basis.assumed),
        }


def _json(metrics: dict[str, Metric | None]) -> dict[str, Any]:
    return {name: metric.as_json() for name, metric in metrics.items() if metric}


def basis_of(tournament: Tournament) -> Basis:
    players = tuple(one.name for pairing in tournament.pairings for one in pairing)
    return model_of(tournament.design, tournament.preset).basis(players)


def campaign(tournament: Tournament, options: WorkerOptions) -> Campaign:
    design, reference = tournament.design, tournament.reference
    model = model_of(design, tournament.preset)
    totals = Totals(max(one["campaign.turns"] for one in (design, reference or design)))
    seen: set[str] = set()
    for _, counts, twin in played([tournament], options):
        totals.add(counts, twin)
        seen.update(counts)
    metrics = {name: totals.metric(name) for name in sorted(seen)}
    compared = metrics if reference else ()
    built = {unit for unit in model.types if (one := metrics[f"builds.{unit}"]) and one.value}
    # A unit that constructs is bought for that, which the model leaves out.
    unbuilt = [unit for unit in model.types.values() if not unit.role or unit.id not in built]
    judged = [u.id for u in unbuilt if u.role and not design.values.get(f"{u.id}.buildables")]
    return Campaign(
        tournament,
        metrics,
        before={name: totals.metric(name, twin=True) for name in compared},
        differences={name: totals.difference(name) for name in compared},
        never_built=tuple(judged),
        without_role=tuple(unit.id for unit in unbuilt if unit.id not in judged),
        basis=basis_of(tournament),
    )
