"""What to buy, judged by fights between mixed armies."""

from balance.analysis.purchases.budget import BestBuy, best_buy
from balance.analysis.purchases.buys import Buys, buys
from balance.analysis.purchases.least import LeastArmy, least_army
from balance.analysis.purchases.worth import Worth, worth
from balance.combat.fight import Words
from balance.design.numbers import Number
from balance.game.base import GameBase


class Purchases(GameBase):
    def worth(
        self, unit: str, *armies: Words, against: Words | None = None, when: Words = ()
    ) -> Worth:
        """What one more unit is worth to each army, as the price of more of that army.

        Unless it is set `against` an enemy, an army meets an even number of its own kind.
        """
        return worth(self.design, unit, armies, against=against, when=when)

    def buys(
        self,
        army: Words,
        *,
        against: Words | None = None,
        terrains: Words | None = None,
        industry: int | None = None,
        ban: Words = (),
    ) -> Buys:
        """Every unit's `worth` to an army over its price, in each terrain.

        The result also gives `.by_level()`, `.outclassed()` and `.prices()`.
        """
        return buys(
            self.design, army, against=against, terrains=terrains, industry=industry, ban=ban
        )

    def best_buy(
        self,
        budget: int,
        enemy: Words,
        *,
        when: Words = (),
        defending: bool = False,
        industry: int | None = None,
        ban: Words = (),
    ) -> BestBuy:
        """The mixed army within a budget that is likeliest to beat an enemy, or to hold it off."""
        return best_buy(
            self.design, budget, enemy, when=when, defending=defending, industry=industry, ban=ban
        )

    def least_army(
        self,
        defenders: Words,
        *mixes: Words,
        chance: Number | str = "80%",
        when: Words = (),
        adding: Words = (),
    ) -> LeastArmy:
        """The least army of each mix, such as "2 infantry, artillery", that wins with a chance.

        The defenders are tried alone, and then with each unit of `adding` in turn.
        """
        return least_army(self.design, defenders, mixes, chance=chance, when=when, adding=adding)
