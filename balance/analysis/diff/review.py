"""A change as a reviewer meets it: what was meant, what that broke, the repair, and its cost."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from balance.analysis.diff.diff import Diff, diff
from balance.analysis.drift.drift import DriftGauge
from balance.analysis.drift.side_effects import SideEffects
from balance.claims.check import Check, check
from balance.claims.verdict import Verdict
from balance.design.design import Design
from balance.result import Result
from balance.store.game import StoredGame, as_one_variant, own_words, repair_of
from balance.store.repair_record import RecordedEdit


class Correction(NamedTuple):
    """A figure that the documents print, and what they should now."""

    verdict: Verdict
    printed: str
    now: str


@dataclass(frozen=True, eq=False, repr=False)
class Review(Result):
    """`intended` is the designer's change alone, and `overall` that with any repair.

    `since` lists the values that were edited after the repair, which its reasons do not cover.
    """

    game: StoredGame
    says: str
    intended: Diff
    overall: Diff
    check: Check
    edits: tuple[RecordedEdit, ...] = ()
    since: tuple[str, ...] = ()

    @cached_property
    def side_effects(self) -> SideEffects:
        gauge = DriftGauge(self.intended.before, self.intended.after, self.game.book)
        return SideEffects(gauge.drift(self.game.design), self.game.design)

    @cached_property
    def corrections(self) -> tuple[Correction, ...]:
        """The figures that a re-tune reprinted, and those that have moved since or without one."""
        stale = {one.verdict.id: one for one in self.overall.reprints}
        found = []
        for one in self.check.claims:
            if reprint := stale.get(one.id):
                found.append(Correction(one, reprint.printed, reprint.now))
            elif one.claim.was and one.claim.was != one.claim.stated:
                found.append(Correction(one, one.claim.was, one.claim.stated or "no value"))
        return tuple(found)

    @property
    def moved_guesses(self) -> tuple[str, ...]:
        """The values that were assumed before the repair moved them."""
        moved = (path for one in self.edits for path in one.values if path in self.intended.after)
        return self.intended.after.basis(moved).assumed

    @cached_property
    def variant_text(self) -> str:
        return as_one_variant(self.game)

    @property
    def unmodelled(self) -> tuple[str, ...]:
        return self.overall.unmodelled

    def as_json(self) -> dict[str, Any]:
        return {
            "says": self.says,
            "changed": [one.as_json() for one in self.intended.values],
            "broke": [one.id for one in self.intended.broken],
            "repair": [one.model_dump() for one in self.edits],
            "edited_since": list(self.since),
            "passed": self.check.passed,
            "drift": self.side_effects.drift.as_json(),
            "side_effects": self.side_effects.as_json(),
            "corrections": [
                {"id": one.verdict.id, "from": one.printed, "to": one.now}
                for one in self.corrections
            ],
            "variant": self.variant_text,
        }


def _undone(game: StoredGame, repaired: Mapping[str, Any], changed: Collection[str]) -> Design:
    """The design without its repair, in which a value that was assumed is assumed again."""
    sources = {path: game.own.design.source(path) for path in repaired if path not in changed}
    return replace(game.design.trying(repaired), sources={**game.design.sources, **sources})


def review(game: StoredGame, now: Check) -> Review:
    """`now` is the game's own check."""
    own = check(game.own.design, game.own.book)
    overall = diff(own, now)
    if not (record := repair_of(game)):
        return Review(game, own_words(game), overall, overall, now)
    repaired = record.standing(game.design)
    undone = _undone(game, repaired, record.changed)
    # Figures were reprinted by the repair, so the change alone is judged on the earlier ones.
    earlier = {
        name: game.own.book.claims.get(name, claim) if claim.was else claim
        for name, claim in game.book.claims.items()
    }
    intended = diff(own, check(undone, replace(game.book, claims=earlier)))
    explained = {*record.changed, *repaired}
    touched = (path for one in record.edit for path in one.values)
    since = dict.fromkeys((*(one.path for one in overall.values), *touched))
    unexplained = tuple(path for path in since if path not in explained)
    says = " ".join(dict.fromkeys(filter(None, (own_words(game), record.says))))
    return Review(game, says, intended, overall, now, tuple(record.edit), unexplained)
