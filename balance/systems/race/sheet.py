"""How a designer's table becomes hit-race units, and the rules that a new game starts with."""

from collections.abc import Mapping
from typing import Any

from balance.combat.system import Sheet
from balance.design.design import Design
from balance.systems.race.units import TERRAIN_CLASSES

_ZERO = """move vision visionAir draft endurance manpowerCost costEscalationPerOwnedPerMille atkLand
atkSea atkAir def flak strikeRun initiativeBase slots capacity carryMaxSlots minIntegration
bombardRange bombardShots interceptZone cityStrike repairAdjacent repairEmbarked"""

_ASIDES = """move vision visionAir draft endurance manpowerCost costEscalationPerOwnedPerMille
initiativeBase slots capacity carryMaxSlots minIndustry minIntegration bombardRange interceptZone
repairAdjacent repairEmbarked commandRating"""

_BLANK = {
    **dict.fromkeys(_ZERO.split(), 0),
    **dict.fromkeys(("carryDomains", "requiresTraits", "buildables", "flags"), ()),
    "role": "No role is given.",
    "class": "infantry",
    "domain": "land",
    "terrainClass": "foot",
    "mayOccupyCity": True,
    "minIndustry": 1,
    "requiresCoastal": False,
    "minCityClass": "town",
    "commandRating": None,
}


def _on(*domains: str) -> tuple[str, ...]:
    forms = ("{a} {d}", "{d} {a}", "{a} vs {d}", "{a} v {d}", "vs {d}")
    return tuple(
        f.format(a=a, d=d) for f in forms for a in ("atk", "att", "attack") for d in domains
    )


# A word under several fields is ambiguous, unless other columns supply all of them.
_SPELLINGS = {
    "worksCost": ("cost", "works", "price", "build cost", "production cost", "cost works"),
    "manpowerCost": ("manpower", "cost manpower"),
    "hits": ("hp", "hit points", "health", "hit", "max hp", "strength", "h"),
    "attack": ("atk", "att", "offense", "offence", "attack strength", "strength", "a"),
    "atkLand": _on("land", "ground"),
    "atkSea": _on("sea", "naval"),
    "atkAir": _on("air"),
    "def": ("defence", "defense", "defence strength", "defense strength", "dfn", "d"),
    "minIndustry": ("tier", "industry"),
    "move": ("movement", "moves"),
    "vision": ("sight",),
    "initiativeBase": ("initiative",),
}


def _implied(fields: Mapping[str, Any]) -> dict[str, Any]:
    """What the fields that a table leaves out must be, for the unit to be consistent."""
    domain = fields.get("domain", "land")
    implied: dict[str, Any] = {
        "terrainClass": TERRAIN_CLASSES.get(domain, ("foot",))[0],
        "draft": 1 if domain == "sea" else 0,
    }
    implied["visionAir"] = fields.get("vision", 0)
    if fields.get("capacity"):
        implied |= {"flags": ("cargoLost",), "carryDomains": ("land",), "carryMaxSlots": 1}
    return implied


def _placeholders(fields: Mapping[str, Any]) -> dict[str, Any]:
    cost = fields["worksCost"] if isinstance(fields["worksCost"], int) else 0
    role = f"No role is given for {fields['id']}."
    return {"role": role, "manpowerCost": max(1, cost // 4)}


# The rules that only a unit with some flag calls on.
_RULES_OF_FLAGS = {
    "submerged": ("combat.submerged", "rulings.submerged"),
    "siege": ("combat.siege", "rulings.siege"),
    "highAltitude": ("combat.highAltitudeFlak", "rulings.highAltitude"),
    "ambush": ("rulings.ambush",),
}
_RULES_OF_FIELDS = {"bombardShots": "rulings.suppression", "strikeRun": "rulings.runOrder"}


def _unused(design: Design) -> frozenset[str]:
    def column(field: str) -> list[Any]:
        return [design.values[f"{unit}.{field}"] for unit in design.units]

    def follows_land(field: str) -> bool:
        """Whether one column filled both. An edit since then does not part them."""
        pairs = ((f"{unit}.atkLand", f"{unit}.{field}") for unit in design.units)
        return all(
            design.values[land] == design.values[other]
            or design.source(land).provenance == "edited"
            for land, other in pairs
        )

    flags, domains = set[str]().union(*column("flags")), set(column("domain"))
    unused = {path for flag, its in _RULES_OF_FLAGS.items() if flag not in flags for path in its}
    unused |= {path for field, path in _RULES_OF_FIELDS.items() if not any(column(field))}
    unused |= set() if any(column("flak")) else {"flak"}
    for domain, field in (("sea", "atkSea"), ("air", "atkAir")):
        if domain not in domains and (not any(column(field)) or follows_land(field)):
            unused.add(field)
    return frozenset(unused)


_RULES = """\
# Each round the attacker scores with a chance called its share; otherwise the defender does.
[combat]
# The share, per mille. A and D are attack and defence times 1000. Drop `floor` to keep fractions.
share = "floor(1000 * A / (A + D))"
# The share is kept between these. Use 0 and 1000 for no clamp.
low = 50
high = 950
# The hits that the scorer removes. It may name the scorer's stats, such as a firepower column.
damage = "1"

# Circumstances that a fight may have, applied in this order. Multipliers are per mille.
[conditions.city]
says = "The defender is in a city"
defence = 1500

[conditions.rough]
says = "The defender is on rough ground"
defence = 1250

# A quick measure of strength for the price.
[power]
index = "isqrt(10^6 * max(atkLand, atkSea, atkAir) * hits // worksCost)"
"""

_VARIANTS = {
    "squared": """\
says = "The share grows with the square of strength, so the stronger side wins more often."

[combat]
share = "floor(1000 * A^2 / (A^2 + D^2))"
"""
}

SHEET = Sheet(
    blank=_BLANK,
    required=("worksCost", "hits", "attack", "def"),
    spellings=_SPELLINGS,
    groups={"attack": ("atkLand", "atkSea", "atkAir")},
    implied=_implied,
    placeholders=_placeholders,
    notable=("domain", "minIndustry"),
    rules=_RULES,
    variants=_VARIANTS,
    unused=_unused,
    asides=tuple(_ASIDES.split()),
)
