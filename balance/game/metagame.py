"""Which armies are worth building."""

from balance.analysis.matchups.approaches import Approaches, approaches
from balance.analysis.metagame.contests import SIZE, Equilibria, metagame
from balance.combat.fight import Words
from balance.game.base import GameBase


class Metagame(GameBase):
    def metagame(
        self,
        *,
        industry: int | None = None,
        theatre: str | None = None,
        when: Words = (),
        ban: Words = (),
        size: int = SIZE,
    ) -> Equilibria:
        """Pick rates, ban costs and fair prices; by default at every level and in every theatre.

        Each pairing's budget buys at least `size` of the cheaper unit and one of the dearer.
        """
        return metagame(
            self.design, industry=industry, theatre=theatre, when=when, ban=ban, size=size
        )

    def approaches(self, defenders: Words, *ways: str, when: Words = ()) -> Approaches:
        """Compare ways to attack, such as "3 infantry" and "infantry supported by 2 field_gun"."""
        return approaches(self.design, defenders, ways, when=when)
