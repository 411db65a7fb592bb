from balance.claims.words import ClaimWords
from balance.combat.system import Quantity

from .bill import upkeep_of

WORDS = ClaimWords(of_a_unit={"upkeep": Quantity("what it costs a turn", upkeep_of)})
