"""Telling starter claims, which an import makes from a game's own numbers, from a designer's."""

import re

from balance.claims.claim import Claim

_STARTER_ID = re.compile(r"(duel|battle)-\d+(-odds)?")


def is_starter(name: str, claim: Claim) -> bool:
    """A designer adopts one by renaming it, giving it a source, or vouching for its threshold."""
    is_ours = claim.is_figure or claim.threshold == "assumed"
    return is_ours and not claim.source and bool(_STARTER_ID.fullmatch(name))
