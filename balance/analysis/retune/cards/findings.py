"""What a repair takes, and how near it brings the game to how it played."""

from collections.abc import Iterator
from typing import Any

from balance.analysis.retune.repair import Repair
from balance.design.numbers import fixed, plural
from balance.render.blocks import Finding, findings


@findings.register(Repair)
def _(repair: Repair[Any]) -> Iterator[Finding]:
    mark = repair.basis.mark
    if repair.unmended:
        left = plural(len(repair.unmended), "relationship or law", "relationships and laws")
        none = "exists within the limits" if repair.status == "impossible" else "was found"
        yield Finding(f"No whole repair {none}, which leaves {left} broken.", "fault", 1, mark)
    elif not repair.edits:
        yield Finding("The change breaks no relationship or law, and needs no edit.", mark=mark)
    else:
        broke = plural(len(repair.broken), "broken claim or law", "broken claims and laws")
        says = f"A repair in {plural(len(repair.moves), 'edit')} "
        says += f"mends the {broke}" if repair.broken else "breaks nothing"
        before, after = (fixed(one, 1) for one in (repair.drift.unrepaired, repair.drift.repaired))
        says += f", and takes the typical change in a win chance from {before} to {after} points."
        yield Finding(says, size=1, mark=mark)
