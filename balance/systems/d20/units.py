"""A unit of the grid wargame. Only its id and name are required."""

from typing import Annotated

from pydantic import Field

from balance.combat.system import Stat
from balance.design.schema import Identifier, Line, Record

MOST = 10_000

Points = Annotated[int, Field(ge=0, le=MOST)]


class D20Unit(Record):
    """One unit type. The assault stats replace the ranged ones at close quarters."""

    id: Identifier = Field(description="Unique in the set.")
    name: Line = Field(description="The name that players see.")
    role: Line | None = Field(None, description="One sentence on what it is for.")
    tier: int = Field(1, ge=0, le=100, description="A grouping for tables; no rule reads it.")
    strength: int = Field(1, ge=1, le=MOST, description="Its manpower: each shoots and is shot.")
    rateOfFire: Points = Field(1, description="The shots that each strength fires in a turn.")
    accuracy: Points = Field(0, description="A shot hits on a roll under this, once modified.")
    range: Points = Field(1, description="The furthest tile that it shoots at; 1 is adjacent.")
    offensiveInitiative: Points = Field(0, description="Added to its initiative roll in attack.")
    defensiveInitiative: Points = Field(0, description="Added to its initiative roll in defence.")
    offensiveTactics: Points = Field(0, description="Taken off enemy accuracy when it attacks.")
    defensiveTactics: Points = Field(0, description="Taken off enemy accuracy when it defends.")
    toughness: Points = Field(0, description="It survives a hit on a roll under this less pierce.")
    pierce: Points = Field(0, description="Cancels toughness; any excess may pass through.")
    morale: Points = Field(0, description="The strength that it can lose without collapsing.")
    moves: Points = Field(0, description="The tiles that it moves in a turn.")
    recon: Points = Field(0, description="For fog of war, which has no rules yet.")
    hide: Points = Field(0, description="For fog of war, which has no rules yet.")
    assaultOffensive: Points = Field(0, description="Its accuracy when it makes an assault.")
    assaultDefensive: Points = Field(0, description="Its accuracy when it meets an assault.")
    assaultAttacks: Points = Field(0, description="Its rate of fire in an assault.")
    assaultOffensiveInitiative: Points = Field(0, description="Its initiative making an assault.")
    assaultDefensiveInitiative: Points = Field(0, description="Its initiative meeting an assault.")
    assaultPierce: Points = Field(0, description="Its pierce in an assault.")
    costReduction: Points = Field(0, description="Taken off its production cost.")


_LABELS = {
    "strength": "strength",
    "rateOfFire": "rate of fire",
    "accuracy": "accuracy",
    "range": "range",
    "offensiveInitiative": "offensive initiative",
    "defensiveInitiative": "defensive initiative",
    "offensiveTactics": "offensive tactics",
    "defensiveTactics": "defensive tactics",
    "toughness": "toughness",
    "pierce": "pierce",
    "morale": "morale",
    "moves": "moves",
    "recon": "recon",
    "hide": "hide",
    "assaultOffensive": "assault offensive",
    "assaultDefensive": "assault defensive",
    "assaultAttacks": "assault attacks",
    "assaultOffensiveInitiative": "assault offensive initiative",
    "assaultDefensiveInitiative": "assault defensive initiative",
    "assaultPierce": "assault pierce",
    "costReduction": "cost reduction",
}
STATS = {name: Stat(label, 1 if name == "strength" else 0, MOST) for name, label in _LABELS.items()}
