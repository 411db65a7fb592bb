"""Questions about units that are bought stat by stat."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from balance.combat.fight import Words
from balance.mechanics.point_buy import TRIES
from balance.result import Result
from balance.store.game import AnyGame, StoredGame, with_design

if TYPE_CHECKING:
    from balance.mechanics.point_buy.repricing import Repricing
    from balance.mechanics.point_buy.strongest import Strongest
    from balance.mechanics.point_buy.worth import PointWorth


def costs(game: StoredGame, units: Words = ()) -> Result:
    """Research, production and repair costs. "riflemen@2" prices the repair from strength 2."""
    from balance.mechanics.point_buy.field import point_priced

    return point_priced(game.design).costs(game.design, units)


def income(game: StoredGame, buildings: Words = (), *, turns: int = 1) -> Result:
    """The distribution of each building's income, or of the total of "2 farm, market"."""
    from balance.mechanics.point_buy.field import point_priced

    return point_priced(game.design).income(game.design, buildings, turns)


def points(
    game: StoredGame, units: Words = (), *, against: Words = (), when: Words = ()
) -> PointWorth:
    """The win chance that one more point of each stat buys these units; by default, all."""
    from balance.mechanics.point_buy.worth import worth

    return worth(game.design, units, against=against, when=when)


def strongest(
    game: StoredGame,
    budget: float | None = None,
    *,
    base: str | None = None,
    vary: Words = (),
    against: Words = (),
    when: Words = (),
    tries: int = TRIES,
) -> Strongest:
    """The design that wins most on a budget; proven if `tries` covers every design.

    The budget buys the stats in `vary`, and the others are those of the unit `base`.
    """
    from balance.mechanics.point_buy.strongest import strongest

    return strongest(
        game.design, budget, base=base, vary=vary, against=against, when=when, tries=tries
    )


def reprice(game: AnyGame, *, against: Words = (), when: Words = ()) -> Repricing[AnyGame]:
    """Prices at which a point buys the same in every stat. Its `.game` has them."""
    from balance.mechanics.point_buy.repricing import reprice

    return reprice(game.design, partial(with_design, game), against=against, when=when)
