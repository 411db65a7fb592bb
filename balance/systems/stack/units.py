"""A unit in a stack battle. Only its id and name are required."""

from typing import Annotated, Literal

from pydantic import Field

from balance.combat.system import MOST_PRICE, Stat
from balance.design.schema import Distinct, Identifier, Line, Record

MAX_HITS = 1_000
MAX_SIDES = 1_000
MAX_DICE = 1_000
UNLIMITED = -1

Flag = Literal[
    "infrastructure", "bestDie", "bombards", "firstStrike", "firstStrikeOnAttack", "evades",
    "destroyer", "cannotHitAir", "hiddenFromAir", "defenceless", "suicideOnAttack",
    "suicideOnDefense", "suicideOnHit", "aaOverstacks", "aaDamages", "givesSupport", "immobile",
    "carrier", "changesAfresh", "unfielded",
]  # fmt: skip
Strength = Annotated[int, Field(ge=0, le=MAX_SIDES)]
Bonus = Annotated[int, Field(ge=-MAX_SIDES, le=MAX_SIDES)]
Dice = Annotated[int, Field(ge=0, le=MAX_DICE)]
Limit = Annotated[int, Field(ge=UNLIMITED, le=10_000)]
Units = Annotated[list[Identifier], Distinct]


class StackUnit(Record):
    """One unit type. A die hits with a chance of its strength over the die's sides."""

    id: Identifier = Field(description="Unique in the set.")
    name: Line = Field(description="The name that players see.")
    role: Line | None = Field(None, description="One sentence on what it is for.")
    domain: Literal["land", "sea", "air"] = Field("land", description="Where it fights.")
    tier: int = Field(1, ge=0, le=100, description="The level of factory or city that builds it.")
    cost: int = Field(0, ge=0, le=MOST_PRICE, description="The price of one purchase; 0 if none.")
    batch: int = Field(1, ge=1, le=1_000, description="The units that one purchase buys.")
    consumes: list[Identifier] = Field([], description="Units used up to build it, with repeats.")
    hits: int = Field(1, ge=1, le=MAX_HITS, description="The hits that destroy it.")
    attack: Strength = Field(0, description="Its strength when attacking.")
    defense: Strength = Field(0, description="Its strength when defending.")
    attackRolls: Dice = Field(1, description="Its dice a round when attacking.")
    defenseRolls: Dice = Field(1, description="Its dice a round when defending.")
    seaAttack: Strength | None = Field(None, description="Its attack at sea, if that differs.")
    seaDefense: Strength | None = Field(None, description="Its defense at sea, if that differs.")
    airAttack: Strength = Field(0, description="Its attack in an air battle.")
    airDefense: Strength = Field(0, description="Its defense in an air battle.")
    marine: Bonus = Field(0, description="Added to its attack when it lands from the sea.")
    bombard: Strength = Field(0, description="Its strength when bombarding; 0 uses its attack.")
    cannotTarget: Units = Field([], description="Units that its ordinary fire never hits.")
    cannotBeTargetedBy: Units = Field([], description="Units that hit it only beside a destroyer.")
    aaAttack: Strength = Field(0, description="Its anti-air strength when attacking.")
    aaDefense: Strength = Field(0, description="Its anti-air strength when defending.")
    aaAttackSides: Strength = Field(0, description="The die for aaAttack; 0 is the game's.")
    aaDefenseSides: Strength = Field(0, description="The die for aaDefense; 0 is the game's.")
    aaShots: Limit = Field(UNLIMITED, description="Its anti-air dice; -1 is one for each target.")
    aaRounds: Limit = Field(1, description="The last round in which it fires them; -1 is all.")
    aaType: Line = Field("AA", description="Guns of one type fire as one volley.")
    aaTargets: Units | None = Field(None, description="What they hit; null is all aircraft.")
    aaSilencedBy: Units = Field([], description="Enemies whose presence stops its anti-air.")
    changesInto: list[Identifier] = Field([], description="What it is after 1, 2, ... hits.")
    movement: int = Field(0, ge=0, le=10_000, description="It only breaks ties in --losses engine.")
    flags: Annotated[list[Flag], Distinct] = Field([], description="Its special rules.")
    unmodelled: list[Line] = Field([], description="What the game does to it that odds leave out.")


STATS = {
    "cost": Stat("cost", 0, MOST_PRICE),
    "hits": Stat("hits", 1, MAX_HITS),
    "attack": Stat("attack", 0, MAX_SIDES),
    "defense": Stat("defense", 0, MAX_SIDES),
}

# The fields that name other units.
NAMING = (
    "consumes", "cannotTarget", "cannotBeTargetedBy", "aaTargets", "aaSilencedBy", "changesInto",
)  # fmt: skip
