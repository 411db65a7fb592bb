"""When a structure or a merchant ship pays back, and what one raid can destroy."""

from collections.abc import Iterator

from balance.combat.fight import Fighter, side_name
from balance.design.numbers import amount, fixed, percent, plural
from balance.mechanics.structures.bombing import Raids
from balance.mechanics.structures.levels import Structures
from balance.mechanics.structures.merchants import MerchantIncome
from balance.render.blocks import Finding, findings


@findings.register
def _(result: Structures) -> Iterator[Finding]:
    paying = sorted(
        (turns, one.name) for one in result.levels if (turns := one.payback.get("free"))
    )
    if len(paying) > 1:
        (soonest, first), *_, (latest, last) = paying
        says = f"With population ignored, a structure pays back in {plural(soonest, 'turn')} at "
        says += f"best ({first}), and in {latest} at worst ({last})."
        yield Finding(says, size=0.6, mark=result.basis.mark)


@findings.register
def _(result: MerchantIncome) -> Iterator[Finding]:
    if turns := sorted({one.payback for one in result.nations if one.payback}):
        least = f"{turns[0]} to " if len(turns) > 1 else ""
        says = f"A merchant ship, at {amount(result.price)}, pays back in "
        yield Finding(f"{says}{least}{plural(turns[-1], 'turn')}.", mark=result.basis.mark)


@findings.register
def _(result: Raids) -> Iterator[Finding]:
    bombers = side_name(result.design, tuple(map(Fighter, result.bombers)))
    likely = [one for one in result.raids if one.destroyed * 2 > 1]
    says = f"One raid by {bombers} is likely to destroy {len(likely)} of "
    says += f"{plural(len(result.raids), 'target')}."
    for one in sorted(likely, key=lambda one: one.destroyed)[:1]:
        says += f" The hardest of them is {one.target.name}, at {percent(one.destroyed, 1)}, for "
        says += f"{fixed(one.price_lost, 1)} lost in bombers."
    yield Finding(says, size=0.55, mark=result.basis.mark)
