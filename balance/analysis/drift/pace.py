"""How quickly a scripted game's fights go, which win chances alone do not tell."""

from dataclasses import replace
from statistics import fmean

from balance.analysis.drift.fights import Reference, has_slow_duels
from balance.analysis.drift.measures import HITS_LOST, Measurer
from balance.design.design import Design

_MOST_DUELS = 6


def pace(reference: Reference, design: Design, measurer: Measurer) -> float:
    """The mean share of its hits that a side loses in the first turn of a few duels.

    It is 0 where it tells nothing: under a built-in rule, or if a first turn does no harm.
    """
    duels = [one.fight for one in reference.fights if not (one.claim or one.fight.when)]
    if not duels or not has_slow_duels(design):
        return 0
    first_turns = (replace(duel, turns=1) for duel in duels[:: 1 + len(duels) // _MOST_DUELS])
    shares = [share for duel in first_turns for share in measurer.one(design, duel, HITS_LOST)]
    return fmean(share if share and share > 0 else 0 for share in shares)
