"""How much of the roster and of the combat rule is the designer's own."""

from collections.abc import Iterator

from balance.analysis.roster.roster import Roster
from balance.analysis.roster.rulebook import Rulebook
from balance.design.numbers import plural
from balance.render.blocks import Finding, findings
from balance.render.common import listing


@findings.register
def _(roster: Roster) -> Iterator[Finding]:
    counts, units = roster.counts, plural(len(roster.design.units), "unit")
    assumed, total = counts["assumed"], counts.total()
    if assumed:
        many = "All" if assumed == total else f"{assumed:,} of the"
        says = f"{many} {total:,} combat stats and costs are assumed, not the "
        says += "designer's. Confirm them before you act on a figure marked †."
        yield Finding(says, "doubt", assumed / total)
    else:
        edited = f", and {counts['edited']:,} edited" if counts["edited"] else ""
        yield Finding(f"Of the {total:,} stats of the {units}, none is assumed{edited}.", size=0.1)
    if left_out := roster.unmodelled:
        effects = f"{plural(len(left_out), 'effect')} of the real game"
        effects += ", such as this" if left_out[1:] else ""
        says = f"The figures leave out {effects}. {left_out[0].rstrip('.')}."
        yield Finding(says, "doubt", 0.4)


@findings.register
def _(book: Rulebook) -> Iterator[Finding]:
    paths = book.settings.paths
    if assumed := book.design.basis(paths).assumed:
        says = f"{len(assumed)} of the combat rule's {plural(len(paths), 'setting')} "
        says += f"{'is' if len(assumed) == 1 else 'are'} assumed, not the designer's: "
        yield Finding(f"{says}{listing(assumed, 3)}.", "doubt", len(assumed) / len(paths))
