"""Duels under a script, which are far quicker all at once than one by one."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import product
from threading import Lock
from typing import Any, NamedTuple

from balance.analysis.matchups.table import Matchup
from balance.combat.fight import Fight
from balance.combat.system import Scriptable
from balance.design.design import Design
from balance.design.errors import BadInput, TooLarge

_MOST_KEPT = 50_000


class _BatchedDuel(NamedTuple):
    """With no `win`, the duel is refused or at fault, and must be fought alone to say why."""

    win: float | None
    reads: tuple[str, ...] = ()


class DuelBatches:
    """When one duel among the units is wanted, all that are not yet known are fought with it.

    A duel is known by the values of the rules and of its two units, so undoing costs nothing.
    """

    def __init__(self, units: Sequence[str], when: tuple[str, ...]) -> None:
        self._units, self._terms, self._lock = units, Fight((), (), when), Lock()
        self._known: dict[tuple[int, int], _BatchedDuel] = {}
        self._codes: dict[Hashable, int] = {}
        # The last few designs' values, each with a code for every unit under its rules.
        self._coded: list[tuple[Mapping[str, Any], dict[str, int] | None]] = []

    def matchup(self, design: Design, attacker: str, defender: str) -> Matchup | None:
        """None where the duel is to be fought alone."""
        with self._lock:
            if (codes := self._unit_codes(design)) is None:
                return None
            key = codes[attacker], codes[defender]
            if key not in self._known:
                self._fight(design, codes)
            win, reads = self._known[key]
        if win is None:
            return None
        for path in reads:
            design.get(path)
        return Matchup(win, design.basis(reads), "float")

    def _unit_codes(self, design: Design) -> dict[str, int] | None:
        values, system = design.values, design.system
        for seen, codes in self._coded:
            if seen is values:
                return codes

        def code(key: Hashable) -> int:
            return self._codes.setdefault(key, len(self._codes))

        codes = None
        if isinstance(system, Scriptable) and system.has_slow_duels(design):
            rules = code(tuple((path, values[path]) for path in design.rule_paths))
            codes = {
                unit: code((rules, *(values[f"{unit}.{name}"] for name in design.schema.fields)))
                for unit in self._units
            }
        self._coded = [(values, codes), *self._coded[:2]]
        return codes

    def _fight(self, design: Design, codes: dict[str, int]) -> None:
        assert isinstance(design.system, Scriptable)
        if len(self._known) > _MOST_KEPT:
            self._known.clear()
        every = product(self._units, repeat=2)
        pairs = [(a, d) for a, d in every if (codes[a], codes[d]) not in self._known]
        # A record of its own, or the duel that was asked for would seem to rest on every unit.
        reading = design.recording(alone=True)
        try:
            wins = design.system.duel_wins(reading, pairs, self._terms)
        except (BadInput, TooLarge):
            wins = [None] * len(pairs)
        reads = defaultdict(list)
        for path in reading.read():
            owner = path.partition(".")[0]
            reads[owner if owner in codes else ""].append(path)
        for (a, d), win in zip(pairs, wins, strict=True):
            self._known[codes[a], codes[d]] = _BatchedDuel(win, (*reads[""], *reads[a], *reads[d]))
