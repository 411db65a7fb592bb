"""A fight's whole working, from the stats to the chance of a win."""

from balance.combat.fight import Fight
from balance.combat.outcome import ChanceStep, Ending, Outcome, Stage, Step
from balance.combat.system import Sums
from balance.design.design import Design
from balance.design.numbers import plural


def whole_working(design: Design, fight: Fight) -> tuple[Stage, ...]:
    system = design.system
    outcome, working = system.solve(design, fight)
    sums = system.sums(design, fight) if isinstance(system, Sums) else ()
    return (*working, *(sums or [_endings(design, fight, outcome)]))


def _endings(design: Design, fight: Fight, outcome: Outcome) -> Stage:
    """Where no sum is short enough to do by hand, the solver's endings show what it adds up."""
    is_alone = len(fight.attackers) == 1

    def lost(ending: Ending) -> int:
        if is_alone:
            return outcome.start.hits_left("attacker") - ending.hits_left("attacker")
        return outcome.units_lost(ending, "attacker")

    def told(count: int) -> str:
        return f"{count} of its {design.system.terms.hits}" if is_alone else plural(count, "unit")

    wins = outcome.by(lambda ending: lost(ending) if ending.result == "win" else -1)
    steps: list[Step] = [
        ChanceStep(f"the attack wins, having lost {told(count)}", chance)
        for count, chance in sorted(wins.items())
        if count >= 0
    ]
    steps.append(ChanceStep("its chance to win, which is their sum", outcome.results["win"]))
    if not is_alone:
        losses = sorted(outcome.by(lost).items())
        steps += (
            ChanceStep(f"won or not, it loses {told(n)}", chance) for n, chance in losses if n
        )
        steps.append(Step("the mean units lost, weighing each by its chance", outcome.mean(lost)))
    return Stage(f"Every ending, added up by the solver ({outcome.method})", tuple(steps))
