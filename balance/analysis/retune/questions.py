"""Questions about repairing a game's numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from balance.analysis.retune import ALTERNATIVES, CHARGE, FACTOR, SECONDS
from balance.design.errors import bad_input, quote
from balance.store.game import AnyGame, StoredGame

if TYPE_CHECKING:
    from balance.analysis.retune.repair import Repair


def retune(
    game: AnyGame,
    *,
    against: str | StoredGame | None = None,
    vary: str | Iterable[str] = (),
    lock: str | Iterable[str] = (),
    factor: float = FACTOR,
    charge: float = CHARGE,
    keep_order: bool = True,
    alternatives: int = ALTERNATIVES,
    time_limit: float = SECONDS,
    progress: Callable[[str], None] | None = None,
) -> Repair[AnyGame]:
    """The least change to whole numbers that restores every relationship and law.

    `vary` and `lock` take paths, units or globs; by default every combat stat and cost may
    move. `progress` is given a line of text each round, and in a notebook defaults to showing
    it. At `time_limit` seconds, or on an interrupt, it returns the best repair so far.
    Drift is measured `against` a variant or a game; by default, this one without variants or edits.
    """
    from balance.analysis.drift.drift import DriftGauge
    from balance.analysis.retune import run
    from balance.progress import status_line

    gauge = DriftGauge(_reference(game, against).design, game.design, game.book)
    with status_line(progress) as show:
        repair = run.retune(
            game.design,
            game.book,
            lambda design, book: replace(game, design=design, book=book),
            vary=vary,
            lock=lock,
            factor=factor,
            charge=charge,
            keep_order=keep_order,
            alternatives=alternatives,
            seconds=time_limit,
            progress=show,
        )
    others = tuple(replace(other, gauge=gauge) for other in repair.alternatives)
    return replace(repair, gauge=gauge, alternatives=others)


def _reference(game: StoredGame, against: str | StoredGame | None) -> StoredGame:
    if against is None:
        return game.original
    if isinstance(against, str):
        return game.original.variant(against)
    if not isinstance(against, StoredGame) or type(against.design.system) is not type(
        game.design.system
    ):
        hint = "Give a variant's name, or another version of this game."
        raise bad_input("against", f"{quote(against)} cannot be compared with this game", hint)
    return against
