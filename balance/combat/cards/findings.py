"""A fight's odds, its formula and its target, in a sentence each."""

from collections.abc import Iterator

from balance.combat.odds import Odds
from balance.combat.symbolic import WinFormula
from balance.combat.target import Target
from balance.design.numbers import fixed, number, percent
from balance.render.blocks import Finding, findings


@findings.register
def _(odds: Odds) -> Iterator[Finding]:
    says = f"{odds.title}: the attacker wins {percent(odds.win, 1)} of the time"
    if ends := odds.outcome.interval():
        says += f" (sampled: {percent(ends[0], 1)} to {percent(ends[1], 1)})"
    yield Finding(f"{says}.", mark=odds.basis.mark)


@findings.register
def _(formula: WinFormula) -> Iterator[Finding]:
    if formula.terms is None or not formula.letters:
        return
    steepest = max(formula.letters, key=lambda one: abs(formula.slopes[one.name]))
    slope = fixed(formula.slopes[steepest.name], 2)
    says = f"{formula.title}: the win chance moves by {slope} points for each point of "
    yield Finding(f"{says}{steepest.says}.", size=0.2, mark=formula.basis.mark)


@findings.register
def _(target: Target) -> Iterator[Finding]:
    lever, wanted = target.attack, f"{number(target.target * 100)}%"
    says = f"{target.title} wins {percent(target.today, 1)} today. "
    if lever.needed is None:
        says += f"No value of {lever.says} reaches {wanted}."
    else:
        aim = "stay at" if target.today >= target.target else "reach"
        says += f"To {aim} {wanted}, {lever.says} must be at least {number(lever.needed)}; "
        says += f"it is {number(lever.today)}."
    yield Finding(says, size=0.3, mark=target.basis.mark)
