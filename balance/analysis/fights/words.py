"""What claims can ask of a fight."""

from balance.claims.fights import FIGHT
from balance.claims.words import ClaimWords

WORDS = ClaimWords(kinds={"fight": FIGHT})
