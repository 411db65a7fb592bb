"""Games whose units are bought stat by stat."""

from dataclasses import replace
from typing import Self

from balance.combat.fight import Words
from balance.game.base import GameBase
from balance.mechanics.point_buy.field import point_priced
from balance.mechanics.point_buy.repricing import Repricing, reprice
from balance.mechanics.point_buy.strongest import TRIES, Strongest, strongest
from balance.mechanics.point_buy.worth import PointWorth, worth
from balance.result import Result


class PointBuy(GameBase):
    def costs(self, units: Words = ()) -> Result:
        """Research, production and repair costs. "riflemen@2" prices the repair from strength 2."""
        return point_priced(self.design).costs(self.design, units)

    def income(self, buildings: Words = (), *, turns: int = 1) -> Result:
        """The distribution of each building's income, or of the total of "2 farm, market"."""
        return point_priced(self.design).income(self.design, buildings, turns)

    def points(self, units: Words = (), *, against: Words = (), when: Words = ()) -> PointWorth:
        """The win chance that one more point of each stat buys these units; by default, all."""
        return worth(self.design, units, against=against, when=when)

    def strongest(
        self,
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
        return strongest(
            self.design, budget, base=base, vary=vary, against=against, when=when, tries=tries
        )

    def reprice(self, *, against: Words = (), when: Words = ()) -> Repricing[Self]:
        """Prices at which a point buys the same in every stat. Its `.game` has them."""
        return reprice(
            self.design, lambda design: replace(self, design=design), against=against, when=when
        )
