"""Questions about how much room each value has."""

from __future__ import annotations

from typing import TYPE_CHECKING

from balance.analysis.retune import FACTOR
from balance.analysis.sensitivity import PERCENT
from balance.store.game import StoredGame

if TYPE_CHECKING:
    from balance.analysis.sensitivity.doubts import Doubts
    from balance.analysis.sensitivity.margins import Margins
    from balance.analysis.sensitivity.tornado import Tornado


def margins(
    game: StoredGame, *paths: str, factor: float = FACTOR, every_value: bool = False
) -> Margins:
    """How far each value can move alone before a relationship or law breaks, and which does.

    It takes paths, units or globs; by default, every combat stat and cost that is not 0.
    It looks until a value has grown or shrunk `factor` times. A long range, such as a price's,
    is crossed in strides unless `every_value` is set.
    """
    from balance.analysis.sensitivity.margins import margins

    return margins(game.design, game.book, *paths, factor=factor, every_value=every_value)


def tornado(game: StoredGame, claim: str, *, percent: float = PERCENT) -> Tornado:
    """The values that move a claim most, when each goes down and up by `percent`."""
    from balance.analysis.sensitivity.tornado import tornado

    return tornado(game.design, game.book, claim, percent=percent)


def doubts(game: StoredGame, *only: str) -> Doubts:
    """For each verdict that read assumed values, whether any one of them could flip it."""
    from balance.analysis.sensitivity.doubts import doubts

    return doubts(game.design, game.book, *only)
