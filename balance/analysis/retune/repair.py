"""The result of a re-tune."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar

from balance.analysis.drift.drift import Drift, DriftedFight, DriftGauge
from balance.analysis.drift.fights import changed_paths
from balance.analysis.drift.side_effects import SideEffects
from balance.analysis.retune.moves import Blocker, Move, Value
from balance.analysis.retune.moves import Need as Need
from balance.analysis.retune.sentences import single_sentence
from balance.claims.book import Book
from balance.claims.reprint import Reprint
from balance.design.design import Design
from balance.design.errors import NoAnswer
from balance.design.provenance import Basis
from balance.result import Result
from balance.store.game import StoredGame, command_for, own_words, repair_of, with_repair
from balance.store.repair_record import RecordedEdit, RepairRecord

Status = Literal["minimal", "best_found", "impossible"]
G = TypeVar("G", bound=StoredGame)


@dataclass(frozen=True)
class Edit:
    """Without this one edit, `mends` would stay broken and `keeps` would newly break."""

    path: str
    before: Value
    after: Value
    mends: tuple[Need, ...]
    keeps: tuple[Need, ...]

    def as_json(self) -> dict[str, Any]:
        reasons = {"mends": [n.id for n in self.mends], "keeps": [n.id for n in self.keeps]}
        return {"path": self.path, "from": self.before, "to": self.after, **reasons}


@dataclass(frozen=True, eq=False, repr=False)
class Repair(Result, Generic[G]):
    """`cost` is the sum of |log(new/old)| plus a charge for each edit; no repair is below `bound`.

    `monotone` lists the claims and laws that the proof takes to rise or fall steadily along each
    value. It is empty when every case was tried. `unmended` is what still fails: everything broken
    if there is no repair, and possibly something if the search was `stopped` very early.

    `reference` is the game before the designer's change, `before` the game after it, and `design`
    the repaired one. A repair that is to `keep` matchups is made of `planned` moves, and it and its
    `alternatives` are points of a trade, each with a `label`. `must_differ` has the fights that
    none of them could bring back, if the change cannot be undone.
    """

    status: Status
    before: Design
    design: Design
    book: Book
    as_game: Callable[[Design, Book], G]
    limits: str
    broken: tuple[Need, ...]
    basis: Basis
    edits: tuple[Edit, ...] = ()
    cost: float = 0
    bound: float = 0
    monotone: tuple[str, ...] = ()
    verified: Literal["exact", "float"] = "exact"
    reprints: tuple[Reprint, ...] = ()
    alternatives: tuple["Repair[G]", ...] = ()
    unmended: tuple[Need, ...] = ()
    conflict: tuple[str, ...] = ()
    conflict_is_smallest: bool = True
    obstacles: tuple[str, ...] = ()
    stopped: str = ""
    gauge: DriftGauge | None = None
    asked_of: G | None = None
    keep: Literal["matchups"] | None = None
    planned: tuple[Move, ...] = ()
    label: str = ""
    blockers: tuple[Blocker, ...] = ()
    must_differ: tuple[DriftedFight, ...] = ()

    @property
    def reference(self) -> Design:
        return self.gauge.original if self.gauge else self.before

    @property
    def intended(self) -> dict[str, tuple[Any, Any]]:
        """The designer's own change: each path's value before and after it, or None for none."""
        old, new = self.reference.values, self.before.values
        return {p: (old.get(p), new.get(p)) for p in changed_paths(self.reference, self.before)}

    @cached_property
    def drift(self) -> Drift:
        """Every reference fight in the three games. It is worked out when first asked for."""
        return (self.gauge or DriftGauge(self.before, self.before, self.book)).drift(self.design)

    @property
    def _unrepaired(self) -> G:
        return self.asked_of or self.as_game(self.before, self.book)

    @property
    def keep_command(self) -> str:
        """The command that repairs the same change by keeping matchups."""
        return command_for(self._unrepaired, "retune", "--keep", "matchups")

    @cached_property
    def side_effects(self) -> SideEffects:
        return SideEffects(self.drift, self.design)

    @property
    def moves(self) -> tuple[Move, ...]:
        """The repair in sentences. In a least change, each edit is one."""
        return self.planned or tuple(
            Move(
                "single",
                single_sentence(self.before, edit.path, edit.before, edit.after),
                {edit.path: (edit.before, edit.after)},
                edit.mends,
                edit.keeps,
            )
            for edit in self.edits
        )

    @property
    def changes(self) -> dict[str, Value]:
        """The edits as `game.edit` takes them."""
        return {edit.path: edit.after for edit in self.edits}

    @cached_property
    def game(self) -> G:
        """The mended game, with its figures reprinted. Saved, it keeps each edit's reason."""
        if self.unmended:
            raise NoAnswer(f"There is no mended game: {self.unmended[0].id} still fails.")
        game = self.as_game(self.design, self.book)
        return with_repair(game, self._record())

    def _record(self) -> RepairRecord:
        """A re-tune of a repaired game goes on from the earlier one."""
        unrepaired = self._unrepaired
        earlier = repair_of(unrepaired) or RepairRecord(says=own_words(unrepaired))
        repaired = earlier.standing(self.before)
        changed = changed_paths(unrepaired.own.design, self.before)
        edits = [
            RecordedEdit(
                says=move.sentence,
                why=move.reason,
                values={path: list(ends) for path, ends in move.changes.items()},
            )
            for move in self.moves
        ]
        return RepairRecord(
            says=earlier.says,
            changed=[path for path in changed if path in earlier.changed or path not in repaired],
            edit=[*earlier.edit, *edits],
        )

    def _in_brief(self) -> dict[str, Any]:
        brief = {"cost": self.cost, "edits": [edit.as_json() for edit in self.edits]}
        if not self.keep:
            return brief
        moves = [move.as_json() for move in self.moves]
        return brief | {"label": self.label, "moves": moves, "drift": self.drift.as_json()}

    def as_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "edits": [edit.as_json() for edit in self.edits],
            "keep": self.keep,
            "moves": [move.as_json() for move in self.moves],
            "drift": self.drift.as_json(),
            "side_effects": self.side_effects.as_json(),
            "conflict": list(self.conflict),
            "conflict_is_smallest": self.conflict_is_smallest,
            "obstacles": list(self.obstacles),
            "cost": self.cost,
            "bound": self.bound,
            "monotone": list(self.monotone),
            "verified": self.verified,
            "stopped": self.stopped or None,
            "broken": [need.id for need in self.broken],
            "unmended": [need.id for need in self.unmended],
            "reprinted": [reprint.as_json() for reprint in self.reprints],
            "alternatives": [other._in_brief() for other in self.alternatives],
            "blockers": [blocker.as_json() for blocker in self.blockers],
            "must_differ": [one.as_json(self.design) for one in self.must_differ],
            "assumes": list(self.basis.assumed),
        }
