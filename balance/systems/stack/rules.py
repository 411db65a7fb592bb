"""The stack battle's sections of rules.toml."""

from typing import Annotated, Literal

from pydantic import Field

from balance.design.schema import Distinct, Identifier, Line, Record
from balance.systems.stack.units import MAX_SIDES, Bonus, Limit, Units

Cap = Annotated[int, Field(ge=0, le=10_000)]
Role = Literal["attack", "defense"]
Effect = Literal["strength", "roll", "aaStrength", "aaRoll"]


class StackCombat(Record):
    """docs/reference/stack-battles.md explains each. A cap of 0 rounds is no cap."""

    sides: int = Field(default=6, ge=1, le=MAX_SIDES)
    landRounds: Cap = 0
    seaRounds: Cap = 0
    airRounds: Cap = 1
    lowLuck: bool = False
    lowLuckAA: bool = False
    chooseAACasualties: bool = False
    bestDie: bool = False
    transportsLast: bool = False
    defendersStrikeFirst: bool = False
    strikeFirstAlways: bool = False
    submerge: bool = False
    bombardReturnFire: bool = False
    bombardCap: bool = False
    attackersMaySubmerge: bool = True
    defendersMaySubmerge: bool = True
    submergeBeforeFire: bool = False
    repairs: bool = False
    engineQuirks: bool = False
    unmodelled: list[Line] = Field(default_factory=list)


class TerrainRule(Record):
    """What a terrain adds to the strength of each unit that it names."""

    says: Line
    attack: dict[Identifier, Bonus] = Field(default_factory=dict)
    defense: dict[Identifier, Bonus] = Field(default_factory=dict)


class SupportRule(Record):
    """One of a giver's supports. `side` is the giver's role, and `number` its recipients.

    A recipient takes at most `limit` bonuses of one `label`; -1 is any number.
    """

    says: Line | None = None
    to: Units
    faction: Annotated[list[Literal["allied", "enemy"]], Distinct] = Field(default=["allied"])
    side: Annotated[list[Role], Distinct]
    dice: Annotated[list[Effect], Distinct] = Field(default=["strength"])
    bonus: Bonus
    number: int = Field(default=1, ge=0, le=1_000_000)
    label: Line
    limit: Limit = 1


class StackRules(Record):
    """`supports` is by giver, and then by a name of the designer's choosing."""

    combat: StackCombat = Field(default_factory=StackCombat)
    terrains: dict[Identifier, TerrainRule] = Field(default_factory=dict)
    supports: dict[Identifier, dict[Identifier, SupportRule]] = Field(default_factory=dict)
