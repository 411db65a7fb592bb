"""The unit definition of the unit-set format (US-070 to US-690)."""

from typing import Annotated, Literal

from pydantic import Field

from balance.combat.system import MOST_PRICE, Stat
from balance.design.dimensions import InUnitsOf
from balance.design.schema import Distinct, Identifier, Line, Record, UnitRule

MAX_HITS = 1_000
MAX_STRENGTH = 10_000

Class = Literal[
    "recon", "infantry", "garrison", "artillery", "armour", "engineer", "air_defence", "fighter",
    "bomber", "missile", "transport_sea", "transport_air", "escort", "submarine", "capital_ship",
    "carrier", "administration", "logistics",
]  # fmt: skip
Flag = Literal[
    "capture", "entrench", "garrisonOnly", "reactiveOnly", "cargoLost", "airdrop",
    "assaultLanding", "airbase", "siege", "ambush", "submerged", "sonar", "highAltitude",
    "intercept", "expendable", "emplace", "administrator", "supplySource",
]  # fmt: skip
Domain = Literal["land", "sea", "air"]
Strength = Annotated[int, Field(ge=0, le=MAX_STRENGTH)]
Count = Annotated[int, Field(ge=0, le=1_000)]
Hits = Annotated[Count, InUnitsOf("hits", is_rate=True)]

TERRAIN_CLASSES = {"land": ("foot", "wheeled", "tracked"), "sea": ("naval",), "air": ("air",)}
SCARCE_CLASSES = ("garrison", "administration", "logistics")


class BuildRequirements(Record):
    """What a city needs before it may build the unit (US-350)."""

    minIndustry: int = Field(ge=1, le=4, description="The Industry level that unlocks it.")
    requiresCoastal: bool = Field(description="Whether the city must be on the coast.")
    requiresTraits: Annotated[list[Identifier], Distinct] = Field(
        description="Traits that the city must have."
    )
    minCityClass: Identifier = Field(description="The smallest class of city that may build it.")
    minIntegration: Count = Field(description="The least Integration that the city must have.")


class Unit(Record):
    """One unit definition. Every field is required, and every number is whole."""

    id: Identifier = Field(description="Unique in the set, and never changed once shipped.")
    name: Line = Field(description="The name that players see.")
    role: Line = Field(description="One sentence on what no other unit does.")
    class_: Class = Field(alias="class", description="The key by which other rules select units.")
    domain: Domain = Field(description="Decides which attack value is used against it.")
    terrainClass: Literal["foot", "wheeled", "tracked", "naval", "air"] = Field(
        description="Which movement costs it pays. Must suit the domain."
    )
    move: Count = Field(description="Movement allowance a turn.")
    vision: Count = Field(description="How far it sees surface units, in tiles.")
    visionAir: Count = Field(description="How far it sees aircraft. At least its vision.")
    draft: Count = Field(description="The depth of water that it needs. 0 unless it is a ship.")
    endurance: Count = Field(description="Turns that an aircraft can spend away from a base.")
    mayOccupyCity: bool = Field(description="Whether it may stand in a city.")
    worksCost: int = Field(ge=1, le=MOST_PRICE, description="Its price in Works.")
    manpowerCost: int = Field(ge=0, le=MOST_PRICE, description="Its price in Manpower.")
    costEscalationPerOwnedPerMille: int = Field(
        ge=0, le=100_000, description="The rise in price for each unit of its class already owned."
    )
    hits: int = Field(ge=1, le=MAX_HITS, description="The hits that destroy it.")
    atkLand: Strength = Field(description="Attack on land units. 0 forbids the attack.")
    atkSea: Strength = Field(description="Attack on ships. 0 forbids the attack.")
    atkAir: Strength = Field(description="Attack on aircraft. 0 forbids the attack.")
    def_: Strength = Field(alias="def", description="Defence against every attacker.")
    flak: Strength = Field(description="Fire on an attacking aircraft, before its run.")
    strikeRun: Count = Field(description="Rounds in a run on a land or sea unit. 0 is no limit.")
    initiativeBase: Count = Field(description="Higher activates earlier.")
    slots: Count = Field(description="The room that it takes as cargo. 0 cannot be carried.")
    capacity: Count = Field(description="The slots of cargo that it holds.")
    carryDomains: Annotated[list[Domain], Distinct] = Field(description="What it may carry.")
    carryMaxSlots: Count = Field(description="The largest single cargo that it takes.")
    buildRequirements: BuildRequirements
    bombardRange: Count = Field(description="How far it shells, in tiles.")
    bombardShots: Count = Field(description="The shells that it fires in a turn.")
    interceptZone: Count = Field(description="The radius in which it engages passing aircraft.")
    cityStrike: Count = Field(description="The grade of its strike on a city's works.")
    repairAdjacent: Hits = Field(description="Hits a turn restored to one neighbour.")
    repairEmbarked: Hits = Field(description="Hits a turn restored to each unit aboard.")
    buildables: Annotated[list[Identifier], Distinct] = Field(description="What it constructs.")
    commandRating: Count | None = Field(description="Its command span, or null for the default.")
    flags: Annotated[list[Flag], Distinct] = Field(description="Its capabilities and restrictions.")


STATS = {
    "worksCost": Stat("cost", 1, MOST_PRICE),
    "hits": Stat("hits", 1, MAX_HITS),
    "atkLand": Stat("land attack", 0, MAX_STRENGTH),
    "atkSea": Stat("sea attack", 0, MAX_STRENGTH),
    "atkAir": Stat("air attack", 0, MAX_STRENGTH),
    "def": Stat("defence", 0, MAX_STRENGTH),
    "flak": Stat("flak", 0, MAX_STRENGTH),
}


def _unless(sound: object, cause: str) -> str | None:
    return None if sound else cause


UNIT_RULES = (
    UnitRule(
        "US-130",
        ("terrainClass", "domain"),
        lambda terrain, domain, _: _unless(
            terrain in TERRAIN_CLASSES[domain], f'"{terrain}" does not suit the {domain} domain'
        ),
        "Land units are foot, wheeled or tracked; ships are naval; aircraft are air.",
    ),
    UnitRule(
        "US-140",
        ("visionAir", "vision"),
        lambda air, ground, _: _unless(air >= ground, f"{air} is below its vision of {ground}"),
        "Raise visionAir to match.",
    ),
    UnitRule(
        "US-150",
        ("draft", "domain"),
        lambda draft, domain, _: _unless(
            bool(draft) == (domain == "sea"), f"{draft} does not suit the {domain} domain"
        ),
        "Give a ship a draft of 1 or more, and anything else 0.",
    ),
    UnitRule(
        "US-220",
        ("costEscalationPerOwnedPerMille", "class"),
        lambda rise, kind, _: _unless(
            not rise or kind in SCARCE_CLASSES, f"the price of the {kind} class may not escalate"
        ),
        f"Set it to 0; only these classes may: {', '.join(SCARCE_CLASSES)}.",
    ),
    UnitRule(
        "US-310",
        ("capacity", "carryDomains", "carryMaxSlots"),
        lambda capacity, domains, largest, _: _unless(
            not capacity or (domains and largest), f"it has {capacity} slots that nothing can fill"
        ),
        "Give it carryDomains and a carryMaxSlots of 1 or more, or set capacity to 0.",
    ),
    UnitRule(
        "US-390",
        ("bombardShots", "bombardRange"),
        lambda shots, reach, _: _unless(
            bool(shots) == bool(reach), f"it is {shots} while bombardRange is {reach}"
        ),
        "Make both 0, or neither.",
    ),
    UnitRule(
        "US-390",
        ("atkLand", "bombardShots"),
        lambda attack, shots, _: _unless(attack or not shots, "it is 0 on a unit that bombards"),
        "Give it a land attack, or set bombardShots and bombardRange to 0.",
    ),
    UnitRule(
        "US-510",
        ("flags", "terrainClass"),
        lambda flags, terrain, _: _unless(
            "entrench" not in flags or terrain in ("foot", "wheeled"),
            f"{terrain} units cannot have entrench",
        ),
        "Remove the flag, or make the unit foot or wheeled.",
    ),
    UnitRule(
        "US-540",
        ("flags", "capacity"),
        lambda flags, capacity, _: _unless(
            "cargoLost" in flags or not capacity, "it has capacity but not cargoLost"
        ),
        "Add the flag cargoLost.",
    ),
)
