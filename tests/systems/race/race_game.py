"""A made-up game for the solver's tests, so that re-tuning a shipped one cannot break them.

No rule here has its shipped value, which also exposes any number written into the solver.
"""

import json
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from balance.game import load_selection
from balance.store.selection import Selection

RULES = """
format = 1
title = "Proving Ground"
system = "race"

[combat]
share = "floor(1000 * A / (A + D))"
low = 100
high = 880
damage = "1"
submerged = 600
siege = 3
highAltitudeFlak = 4

[conditions.city]
says = "In a city"
defence = 2000
keptWhenSuppressed = 250
besieged = true

[conditions.entrenched]
says = "Dug in"
defence = 1750
needs = "entrench"
keptWhenSuppressed = 0
ignoredByShells = true

[conditions.suppressed]
says = "Already shelled"

[conditions.rough]
says = "On rough ground"
defence = 1333

[conditions.fort]
says = "In a fort"
defence = 1777
besieged = true

[conditions.amphibious]
says = "From a ship"
attack = 500

[conditions.detected]
says = "Seen coming"

[rulings]
suppression = "after-shells"
siege = "attack"
submerged = "any-attack"
ambush = "each-target"
highAltitude = "untouchable"
runOrder = "given"

[economy]
referenceCity = "town"

[cities.town]
works = 10

[ladder.camp]
multiplier = 1000
ceiling = 1000

[buildTime]
least = 1
most = 10
step = 250
exempt = []

[power]
index = "hits"
"""

UNUSED = """move vision visionAir endurance manpowerCost costEscalationPerOwnedPerMille
    initiativeBase slots capacity carryMaxSlots interceptZone cityStrike repairAdjacent
    repairEmbarked"""


def unit(name, domain, hits, attack, defence, *flags, flak=0, run=0, shots=0):
    """A roster entry. `attack` is against land, sea and air."""
    return dict.fromkeys(UNUSED.split(), 0) | {
        "id": name,
        "name": name.title(),
        "role": "Takes part in tests.",
        "class": "infantry",
        "domain": domain,
        "terrainClass": {"land": "foot", "sea": "naval", "air": "air"}[domain],
        "draft": int(domain == "sea"),
        "mayOccupyCity": True,
        "worksCost": 30,
        "hits": hits,
        **dict(zip(("atkLand", "atkSea", "atkAir"), attack, strict=True)),
        "def": defence,
        "flak": flak,
        "strikeRun": run,
        "bombardRange": int(shots > 0),
        "bombardShots": shots,
        "carryDomains": [],
        "buildables": [],
        "commandRating": None,
        "flags": list(flags),
        "buildRequirements": {
            "minIndustry": 1,
            "requiresCoastal": False,
            "requiresTraits": [],
            "minCityClass": "town",
            "minIntegration": 0,
        },
    }


UNITS = {
    record["id"]: record
    for record in (
        unit("red", "land", 2, (3, 0, 0), 3),
        unit("blue", "land", 2, (2, 0, 0), 2),
        unit("digger", "land", 3, (2, 0, 0), 2, "entrench"),
        unit("raider", "land", 2, (4, 1, 0), 1, "ambush"),
        unit("archer", "land", 2, (1, 0, 3), 3, flak=3),
        unit("tower", "land", 2, (0, 0, 2), 3, "entrench", flak=4),
        unit("mortar", "land", 1, (4, 0, 0), 1, shots=2),
        unit("ram", "land", 1, (2, 0, 0), 1, "siege", shots=1),
        unit("barge", "sea", 2, (0, 0, 0), 2),
        unit("hunter", "sea", 3, (2, 5, 2), 3, "sonar", flak=2, shots=1),
        unit("eel", "sea", 2, (0, 3, 0), 2, "submerged", "ambush"),
        unit("hawk", "air", 2, (1, 1, 3), 2, "intercept", run=1),
        unit("wasp", "air", 3, (3, 3, 1), 2, run=2),
        unit("owl", "air", 2, (3, 2, 2), 1, "ambush", flak=1, run=2),
        unit("condor", "air", 2, (3, 3, 1), 4, "highAltitude", run=3),
        unit("dart", "air", 2, (3, 3, 2), 2, "expendable", run=2),
    )
}


@cache
def _loaded():
    roster = {"setId": "proving", "schemaVersion": 1, "units": list(UNITS.values())}
    files = {"rules/proving/rules.toml": RULES, "data/proving/roster.json": json.dumps(roster)}
    with TemporaryDirectory() as folder:
        for name, text in files.items():
            file = Path(folder, name)
            file.parent.mkdir(parents=True)
            file.write_text(text, encoding="utf-8")
        return load_selection(Selection("proving", folder=folder))


def proving(edits=None):
    """The made-up game, with some values changed."""
    return _loaded().edit(edits) if edits else _loaded()


NO_CLAMP = {"combat.low": 0, "combat.high": 1000}
UNROUNDED = NO_CLAMP | {"combat.share": "1000 * A / (A + D)"}


def at_share(permille):
    """Edits that give every round, flak burst and shell the same share."""
    return NO_CLAMP | {"combat.share": str(permille)}
