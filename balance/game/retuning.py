"""Repairing a game's numbers after a change."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Self

from balance.analysis.retune import run
from balance.analysis.retune.limits import CHARGE, FACTOR
from balance.analysis.retune.repair import Repair
from balance.game.base import GameBase


class Retuning(GameBase):
    def retune(
        self,
        *,
        vary: str | Iterable[str] = (),
        lock: str | Iterable[str] = (),
        factor: float = FACTOR,
        charge: float = CHARGE,
        keep_order: bool = True,
        alternatives: int = run.ALTERNATIVES,
        time_limit: float = run.SECONDS,
        progress: Callable[[str], None] | None = None,
    ) -> Repair[Self]:
        """The least change to whole numbers that restores every relationship and law.

        `vary` and `lock` take paths, units or globs; by default every combat stat and cost may
        move. `progress` is given a line of text each round, and in a notebook defaults to showing
        it. At `time_limit` seconds, or on an interrupt, it returns the best repair so far.
        """
        from balance.render.progress import status_line

        with status_line(progress) as show:
            return run.retune(
                self.design,
                self.book,
                lambda design, book: replace(self, design=design, book=book),
                vary=vary,
                lock=lock,
                factor=factor,
                charge=charge,
                keep_order=keep_order,
                alternatives=alternatives,
                seconds=time_limit,
                progress=show,
            )
