"""Questions about what to buy."""

from __future__ import annotations

from typing import TYPE_CHECKING

from balance.combat.fight import Words
from balance.combat.units import need_costs
from balance.design.numbers import Number
from balance.store.game import StoredGame

if TYPE_CHECKING:
    from balance.analysis.purchases.budget import BestBuy
    from balance.analysis.purchases.buys import Buys
    from balance.analysis.purchases.least import LeastArmy
    from balance.analysis.purchases.upgrades import Upgrades
    from balance.analysis.purchases.worth import Worth


def worth(
    game: StoredGame,
    unit: str,
    *armies: Words,
    against: Words | None = None,
    when: Words = (),
    bombard: int | None = None,
) -> Worth:
    """What one more unit is worth to each army, as the price of more of that army.

    Unless it is set `against` an enemy, an army meets an even number of its own kind. With
    `bombard`, here as in every purchase, guns shell for so many turns and stay out of the assault.
    """
    from balance.analysis.purchases.worth import worth

    need_costs(game.design)
    return worth(game.design, unit, armies, against=against, when=when, bombard=bombard)


def buys(
    game: StoredGame,
    army: Words,
    *,
    against: Words | None = None,
    terrains: Words | None = None,
    industry: int | None = None,
    ban: Words = (),
    bombard: int | None = None,
) -> Buys:
    """Every unit's `worth` to an army over its price, in each terrain.

    The result also gives `.by_level()`, `.outclassed()` and `.prices()`.
    """
    from balance.analysis.purchases.buys import buys

    need_costs(game.design)
    return buys(
        game.design,
        army,
        against=against,
        terrains=terrains,
        industry=industry,
        ban=ban,
        bombard=bombard,
    )


def upgrades(
    game: StoredGame, army: Words, *variants: str, against: Words | None = None, ban: Words = ()
) -> Upgrades:
    """The `worth` to an army, without and with each variant, of the units that it changes."""
    from balance.analysis.purchases.upgrades import upgrades

    need_costs(game.design)
    designs = {name: game.variant(name).design for name in variants}
    return upgrades(game.design, army, designs, against, ban)


def best_buy(
    game: StoredGame,
    budget: int,
    enemy: Words,
    *,
    when: Words = (),
    defending: bool = False,
    industry: int | None = None,
    ban: Words = (),
    bombard: int | None = None,
) -> BestBuy:
    """The mixed army within a budget that is likeliest to beat an enemy, or to hold it off."""
    from balance.analysis.purchases.budget import best_buy

    need_costs(game.design)
    return best_buy(
        game.design,
        budget,
        enemy,
        when=when,
        defending=defending,
        industry=industry,
        ban=ban,
        bombard=bombard,
    )


def least_army(
    game: StoredGame,
    defenders: Words,
    *mixes: Words,
    chance: Number | str = "80%",
    when: Words = (),
    adding: Words = (),
    bombard: int | None = None,
) -> LeastArmy:
    """The least army of each mix, such as "2 infantry, artillery", that wins with a chance.

    The defenders are tried alone, and then with each unit of `adding` in turn.
    """
    from balance.analysis.purchases.least import least_army

    return least_army(
        game.design, defenders, mixes, chance=chance, when=when, adding=adding, bombard=bombard
    )
