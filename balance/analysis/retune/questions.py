"""Questions about repairing a game's numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Literal

from balance.analysis.retune import ALTERNATIVES, CHARGE, FACTOR, KEEPING_SECONDS, SECONDS
from balance.design.errors import BadInput, bad_input, quote, unknown
from balance.store.game import AnyGame, StoredGame, with_design
from balance.store.text import display

if TYPE_CHECKING:
    from balance.analysis.retune.repair import Repair


def retune(
    game: AnyGame,
    *,
    keep: Literal["matchups"] | None = None,
    against: str | StoredGame | None = None,
    vary: str | Iterable[str] = (),
    lock: str | Iterable[str] = (),
    factor: float = FACTOR,
    charge: float = CHARGE,
    keep_order: bool = True,
    alternatives: int = ALTERNATIVES,
    time_limit: float | None = None,
    progress: Callable[[str], None] | None = None,
) -> Repair[AnyGame]:
    """Restore every relationship and law: by the least change, or so as to `keep` "matchups".

    `vary` and `lock` take paths, units or globs; by default every combat stat and cost may
    move. `progress` is given a line of text each round, and in a notebook defaults to showing
    it. At `time_limit` seconds, or on an interrupt, it returns the best repair so far. By default
    a least change has 60, and keeping matchups, which ends by counting its work, has 300.
    Drift is measured `against` a variant or a game; by default, this one without variants or edits.
    """
    from balance.analysis.drift.drift import DriftGauge
    from balance.analysis.drift.fights import changed_paths
    from balance.analysis.retune import run
    from balance.progress import status_line

    gauge = DriftGauge(_reference(game, against).design, game.design, game.book)
    search: Callable[..., Repair[AnyGame]] = partial(run.retune, game.design)
    seconds: float = SECONDS
    if keep is not None:
        from balance.analysis.retune.keep.run import keep_matchups

        if keep != "matchups":
            raise unknown("goal", str(keep), ["matchups"], "keep")
        if not changed_paths(gauge.original, game.design):
            raise _nothing_to_repair(game, against)
        search, seconds = partial(keep_matchups, gauge), KEEPING_SECONDS
    with status_line(progress) as show:
        repair = search(
            game.book,
            partial(with_design, game),
            vary=vary,
            lock=lock,
            factor=factor,
            charge=charge,
            keep_order=keep_order,
            alternatives=alternatives,
            seconds=seconds if time_limit is None else time_limit,
            progress=show,
        )
    others = tuple(replace(other, gauge=gauge, asked_of=game) for other in repair.alternatives)
    return replace(repair, gauge=gauge, asked_of=game, alternatives=others)


def _nothing_to_repair(game: StoredGame, against: str | StoredGame | None) -> BadInput:
    reference = "its own files" if against is None else "the reference"
    file = display(game.workspace.new_variant(game.name, "my-change", force=True))
    return bad_input(
        "keep",
        f"the game is the same as {reference}, so there is no change to repair",
        "Leave the game's own files as they were, and put the change in a variant: write what "
        f"changes in {file} and add --variant my-change. Or try one value with --set PATH=VALUE.",
    )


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
