"""When an upgrade pays, and when one build order passes another."""

from collections.abc import Iterator

from balance.design.names import title_of
from balance.design.numbers import plural
from balance.mechanics.production.payback import Payback, Return
from balance.mechanics.production.plan import Comparison
from balance.render.blocks import Finding, findings


@findings.register
def _(both: Comparison) -> Iterator[Finding]:
    first, turns = both.names[0], len(both.plans[0].turns)
    for name in both.names[1:]:
        turn = both.overtakes(name)
        leads = f"leads {first} from turn {turn}" if turn else f"does not lead {first}"
        says = f"The build order {name} {leads}: at turn {turns} its value is {both[name].value}, "
        yield Finding(f"{says}against {both[first].value}.", mark=both.basis.mark)


@findings.register
def _(result: Payback) -> Iterator[Finding]:
    def told(one: Return) -> str:
        return f"the {title_of(one.upgrade)} in a {title_of(one.city)}"

    paying = sorted((one for one in result.returns if one.turns), key=lambda one: one.turns or 0)
    if len(paying) > 1:
        soonest, latest = paying[0], paying[-1]
        says = f"An upgrade pays back in {plural(soonest.turns or 0, 'turn')} at best "
        says += f"({told(soonest)}), and in {latest.turns} at worst ({told(latest)})."
        if never := len(result.returns) - len(paying):
            says += f" In {plural(never, 'case')} it never does."
        yield Finding(says, size=0.6, mark=result.basis.mark)
