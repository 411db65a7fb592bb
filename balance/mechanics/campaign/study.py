"""The design's strategic questions, each tried on both kinds of map and a spread of our guesses."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple

from balance.design.design import Design
from balance.design.errors import BadInput, Lacking, whole
from balance.design.names import named
from balance.design.provenance import Basis
from balance.mechanics.campaign import GENERATORS
from balance.mechanics.campaign.metrics import Metric, Totals
from balance.mechanics.campaign.model import require_campaign
from balance.mechanics.campaign.results import basis_of
from balance.mechanics.campaign.tournament import (
    MOST_GAMES,
    Entrant,
    Sharing,
    Tournament,
    entrant,
    model_of,
    played,
    score_name,
)
from balance.result import Result
from balance.store.game import StoredGame

ALL = "all"
FLAT_VARIANT = "flat-works"
# An effect whose whole interval is within this of nothing is called small.
SMALL = 0.1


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


class Experiment(NamedTuple):
    """The highest of its `metrics`, or its difference from a reference, is held against `even`.

    `above` and `below` say what it means to be on either side.
    """

    measures: str
    above: str
    below: str
    tournament: Tournament
    metrics: tuple[str, ...]
    even: float = 0.5
    reference_edits: Mapping[str, Any] | None = None


class Finding(NamedTuple):
    """`cells` are by change and kind of map. ALL in either place pools the games."""

    experiment: Experiment
    metric: str
    cells: dict[tuple[str, str], Metric | None]

    def side(self, cell: tuple[str, str]) -> int:
        """1 or -1 if the cell's whole interval is above or below even, and otherwise 0."""
        metric, even = self.cells[cell], self.experiment.even
        if metric is None:
            return 0
        return 1 if metric.interval[0] > even else -1 if metric.interval[1] < even else 0

    @property
    def survives(self) -> bool:
        """Whether each kind of map and each change shows it, and no single cell the opposite."""
        side = self.side((ALL, ALL))
        return side != 0 and not self._where(-side) and not self._where(0, pooled=True)

    def _where(self, side: int, *, pooled: bool = False) -> list[str]:
        """The kinds of map and changes on a side, and then any single cells outside those."""
        cells = [cell for cell in self.cells if cell != (ALL, ALL) and self.side(cell) == side]
        wide = [part for cell in cells if ALL in cell for part in cell if part != ALL]
        narrow = [cell for cell in cells if ALL not in cell and not {*cell} & {*wide}]
        return wide if pooled else wide + [f"{change} on the {kind}" for change, kind in narrow]

    @property
    def conclusion(self) -> str:
        experiment, side, overall = self.experiment, self.side((ALL, ALL)), self.cells[ALL, ALL]
        meanings = {1: experiment.above, -1: experiment.below}
        if self.survives:
            return f"{_capital(meanings[side])}, on both kinds of map and under every change tried."
        others = [
            f"{_capital(meanings[other])} with: {', '.join(self._where(other))}."
            for other in meanings
            if other != side and self._where(other)
        ]
        if side:
            unclear = self._where(0, pooled=True)
            others += [f"It is not shown with: {', '.join(unclear)}."] if unclear else []
            return " ".join([f"It depends. Over all the games, {meanings[side]}.", *others])
        small = overall and all(abs(end - experiment.even) <= SMALL for end in overall.interval)
        found = f"any effect is under {SMALL * 100:.0f} points" if small else "neither is shown"
        return " ".join([f"No conclusion. Over all the games, {found}.", *others])


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


@dataclass(frozen=True, eq=False, repr=False)
class Study(Result):
    """`games` were played in each cell."""

    question: str
    findings: tuple[Finding, ...]
    games: int
    basis: Basis

    def as_json(self) -> dict[str, Any]:
        cells = [
            {"measures": one.experiment.measures, "metric": one.metric, "change": change}
            | {"map": kind, **metric.as_json()}
            for one in self.findings
            for (change, kind), metric in one.cells.items()
            if metric
        ]
        conclusions = [{"says": one.conclusion, "survives": one.survives} for one in self.findings]
        answer = {"question": self.question, "cells": cells, "conclusions": conclusions}
        return answer | {"method": "sampled", "assumes": list(self.basis.assumed)}


def _match(design: Design, first: str, second: str, **terms: Any) -> Tournament:
    """A player such as "tech 3" climbs no higher than that."""

    def player(text: str) -> Entrant:
        name, _, top = text.partition(" ")
        try:
            settings = entrant(design, name).settings
        except BadInput:
            raise Lacking(f"This question needs [campaign.players.{name}].") from None
        assert settings
        return Entrant(text, settings.model_copy(update={"top": int(top)} if top else {}))

    return Tournament(design, ((player(first), player(second)),), 0, "", **terms)


def _score(measures: str, above: str, below: str, match: Tournament, **more: Any) -> Experiment:
    return Experiment(measures, above, below, match, (score_name(match.pairings[0]),), **more)


def _tempo(game: StoredGame) -> Iterator[Experiment]:
    match = _match(game.design, "tech", "rush")
    yield _score("The score of tech against rush", "tech wins", "tempo wins", match)


def _snowball(game: StoredGame) -> Iterator[Experiment]:
    yield Experiment(
        "The early leader's score, less what it is when a capture costs no level",
        "degradation helps the early leader",
        "degradation slows the snowball",
        _match(game.design, "tech", "tech"),
        ("leader_wins",),
        even=0,
        reference_edits={"conquest.levelsLost": 0},
    )


def _tier3(game: StoredGame) -> Iterator[Experiment]:
    match = _match(game.design, "tech 3", "tech 2")
    measures = "The score of a player who stops at Industry 3 against one who stops at 2"
    yield _score(measures, "tier 3 is worth buying", "tier 3 is a trap", match)


def _flat(game: StoredGame) -> Iterator[Experiment]:
    if FLAT_VARIANT not in game.workspace.variants(game.name):
        raise Lacking(f"This question needs a variant named {FLAT_VARIANT}.")
    design, flat = game.design, game.variant(FLAT_VARIANT).design
    edits = {p: design.get(p) for p in flat.rule_paths if design.get(p) != flat[p]}
    yield _score(
        "The score of tech against rush with flat Works, less that with multipliers",
        "flat Works help tech against tempo",
        "flat Works help tempo against tech",
        _match(flat, "tech", "rush"),
        even=0,
        reference_edits=edits,
    )
    yield _score(
        "The score of a player whose neutrals are all small: flat Works less multipliers",
        "flat Works help a player who is dealt small cities",
        "flat Works hurt a player who is dealt small cities",
        _match(flat, "tech", "tech", lopsided=True),
        even=0,
        reference_edits=edits,
    )


def _tier4(game: StoredGame) -> Iterator[Experiment]:
    """From a start at Industry 3 and at 4, as US-1910 asks."""
    if len(game.design.tables("ladder")) < 4:
        raise Lacking("This game's ladder has no Industry 4.")
    third, fourth = (game.design.edit({"setup.start": n, "setup.cap": 4}) for n in (3, 4))
    measures = "From a start at 3, the score of a player who climbs to 4 against one who stays"
    match = _match(third, "tech 4", "tech 3")
    yield _score(measures, "tier 4 is worth buying", "tier 4 is not worth its price", match)
    yield Experiment(
        "From a start at 4, the share of all damage dealt by the unit that deals most",
        "one unit deals over half of the damage",
        "no unit deals half of the damage",
        _match(fourth, "balanced", "balanced"),
        tuple(f"damage.{unit}" for unit in fourth.units),
    )


TOPICS: dict[str, tuple[str, Callable[[StoredGame], Iterator[Experiment]]]] = {
    "tempo": ("Does tempo or tech win, and on which maps?", _tempo),
    "snowball": ("Does capture degradation stop the snowball?", _snowball),
    "tier3": ("Is tier 3 a trap?", _tier3),
    "flat": ("Should the multiplier be flat?", _flat),
    "tier4": ("Is tier 4 sane?", _tier4),
}


def study(game: StoredGame, topic: str, games: int, seed: int, sharing: Sharing) -> Study:
    require_campaign(game.design)
    model_of(game.design, None)
    question, experiments = TOPICS[named("topic", topic, TOPICS, "study")]
    whole("games", games, 1, MOST_GAMES)
    whole("seed", seed, 0, 2**64)
    findings = tuple(_finding(one, games, seed, sharing) for one in list(experiments(game)))
    return Study(question, findings, games, basis_of(findings[0].experiment.tournament))


def _finding(experiment: Experiment, games: int, seed: int, sharing: Sharing) -> Finding:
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
    for which, *both in played(list(tournaments.values()), sharing):
        counts, twin = ({m: one[m] for m in experiment.metrics if m in one} for one in both)
        change, kind = keys[which]
        for cell in product((change, ALL), (kind, ALL)):
            totals[cell].add(counts, twin)
    measure = Totals.metric if undo is None else Totals.difference
    overall = {name: measure(totals[ALL, ALL], name) for name in experiment.metrics}
    name = max(overall, key=lambda name: one.value if (one := overall[name]) else -1)
    return Finding(experiment, name, {cell: measure(one, name) for cell, one in totals.items()})
