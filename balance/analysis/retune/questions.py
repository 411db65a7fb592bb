"""Questions about repairing a game's numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from balance.analysis.retune import ALTERNATIVES, CHARGE, FACTOR, SECONDS
from balance.store.game import AnyGame

if TYPE_CHECKING:
    from balance.analysis.retune.repair import Repair


def retune(
    game: AnyGame,
    *,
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
    """
    from balance.analysis.retune import run
    from balance.progress import status_line

    with status_line(progress) as show:
        return run.retune(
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
