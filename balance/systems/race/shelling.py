"""One turn of a gun's fire, with no assault to follow."""

from math import inf

from balance.combat.fight import Fight, Fighter
from balance.design.design import Design
from balance.engine.budget import Budget
from balance.systems.race.build import build_battle
from balance.systems.race.sequence import Steps


def shell(
    design: Design, gun: str, target: Fighter, when: tuple[str, ...]
) -> dict[tuple[int, bool], float]:
    """The chance of the target's hits left, and of whether it is suppressed."""
    guns = (Fighter(gun),)
    battle = build_battle(design, Fight(guns, (target,), when, support=guns))
    steps = Steps(battle, lambda fought: float(fought.share), Budget(inf))
    return steps.barrage(0, battle.defenders[0])
