"""A strategic question, tried on both kinds of map and a spread of our guesses."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from balance.design.design import Design
from balance.design.errors import whole
from balance.design.names import named
from balance.design.provenance import Basis
from balance.mechanics.campaign import GENERATORS
from balance.mechanics.campaign.conclusions import ALL, Experiment, ExperimentResult
from balance.mechanics.campaign.metrics import Totals
from balance.mechanics.campaign.model import require_campaign
from balance.mechanics.campaign.results import basis_of
from balance.mechanics.campaign.topics import TOPICS
from balance.mechanics.campaign.tournament import MOST_GAMES, WorkerOptions, model_of, played
from balance.result import Result
from balance.store.game import StoredGame


def spread(design: Design) -> dict[str, dict[str, int]]:
    """The changes to try, one at a time. A move that the designer has fixed is left alone."""
    guessed = design.basis(f"{unit}.move" for unit in design.units).assumed

    def times(factor: float, *paths: str, least: int = 1) -> dict[str, int]:
        return {p: max(least, round(design[p] * factor)) for p in paths if design[p]}

    changes: dict[str, dict[str, Any]] = {
        "as assumed": {},
        "slower units": times(2 / 3, *guessed),
        "faster units": times(3 / 2, *guessed),
        "closer cities": times(0.6, "campaign.spacing", "campaign.crossing", least=2),
        "empty neutrals": {"campaign.neutrals": ()},
        "quick Integration": times(3, "campaign.integrates"),
        "a short game": times(1 / 2, "campaign.turns"),
    }
    return {name: edits for name, edits in changes.items() if edits or name == "as assumed"}


@dataclass(frozen=True, eq=False, repr=False)
class Study(Result):
    """`games` were played in each cell."""

    question: str
    results: tuple[ExperimentResult, ...]
    games: int
    basis: Basis

    def as_json(self) -> dict[str, Any]:
        cells = [
            {"measures": one.experiment.measures, "metric": one.metric, "change": change}
            | {"map": kind, **metric.as_json()}
            for one in self.results
            for (change, kind), metric in one.cells.items()
            if metric
        ]
        conclusions = [
            {"says": one.conclusion, "standing": one.standing, "survives": one.survives}
            for one in self.results
        ]
        answer = {"question": self.question, "cells": cells, "conclusions": conclusions}
        return answer | {"method": "sampled", "assumes": list(self.basis.assumed)}


def study(game: StoredGame, topic: str, games: int, seed: int, options: WorkerOptions) -> Study:
    require_campaign(game.design)
    model_of(game.design, None)
    question, experiments = TOPICS[named("topic", topic, TOPICS, "study")]
    games = whole("games", games, 1, MOST_GAMES)
    games += games % 2  # Each player has each seat as often.
    whole("seed", seed, 0, 2**64)
    results = tuple(_run(one, games, seed, options) for one in list(experiments(game)))
    return Study(question, results, games, basis_of(results[0].experiment.tournament))


def _run(experiment: Experiment, games: int, seed: int, options: WorkerOptions) -> ExperimentResult:
    base, undo = experiment.tournament, experiment.reference_edits
    tournaments = {}
    for change, edits in spread(base.design).items():
        design = base.design.edit(edits)
        reference = None if undo is None else design.edit(undo)
        for kind in GENERATORS:
            tournaments[change, kind] = replace(
                base,
                design=design,
                games=games,
                seed=f"{seed} {change} {kind}",
                maps=(kind,),
                reference=reference,
            )
    keys = list(tournaments)
    changes = dict.fromkeys(change for change, _ in keys)
    turns = base.design["campaign.turns"]
    totals = {cell: Totals(turns) for cell in product((*changes, ALL), (*GENERATORS, ALL))}
    for which, *both in played(list(tournaments.values()), options):
        counts, twin = ({m: one[m] for m in experiment.metrics if m in one} for one in both)
        change, kind = keys[which]
        for cell in product((change, ALL), (kind, ALL)):
            totals[cell].add(counts, twin)
    measure = Totals.metric if undo is None else Totals.difference
    overall = {name: measure(totals[ALL, ALL], name) for name in experiment.metrics}
    name = max(overall, key=lambda name: one.value if (one := overall[name]) else -1)
    cells = {cell: measure(one, name) for cell, one in totals.items()}
    compared = [totals[ALL, ALL].metric(name, twin=twin) for twin in (False, True)]
    return ExperimentResult(experiment, name, cells, () if undo is None else tuple(compared))
