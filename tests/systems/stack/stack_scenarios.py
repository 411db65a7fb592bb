"""Seeded random games and armies that between them use every rule."""

import random


def _unit(rng, names, domains, sides):
    def sometimes(chance, **fields):
        return fields if rng.random() < chance else {}

    def some():
        return rng.sample(names, rng.randint(1, 2))

    domain = rng.choice(domains)
    odds = {"bestDie": 0.2, "firstStrike": 0.25, "destroyer": 0.12, "infrastructure": 0.08}
    odds |= {"suicideOnAttack": 0.08, "suicideOnDefense": 0.08, "suicideOnHit": 0.1}
    odds |= {
        "aaOverstacks": 0.35,
        "aaDamages": 0.4,
        "cannotHitAir": 0.15,
        "firstStrikeOnAttack": 0.1,
    }
    if domain == "sea":
        odds |= {"evades": 0.5, "hiddenFromAir": 0.4, "defenceless": 0.2}
    gun = {
        "aaAttack": rng.randint(0, 3),
        "aaDefense": rng.randint(1, 3),
        "aaShots": rng.choice([-1, -1, 1, 2]),
        "aaRounds": rng.choice([1, 1, 2, -1]),
        "aaType": rng.choice(["flak", "mines"]),
    }
    gun |= sometimes(0.6, aaTargets=some()) | sometimes(0.2, aaSilencedBy=some())
    return (
        {"domain": domain, "cost": rng.randint(1, 9), "hits": rng.choice([1, 1, 1, 2, 3])}
        | {role: rng.choice([0, *range(1, sides // 2 + 2), sides + 1]) for role in _ROLES}
        | {f"{role}Rolls": rng.choice([1, 1, 1, 1, 2, 3, 0]) for role in _ROLES}
        | {"flags": [flag for flag, chance in odds.items() if rng.random() < chance]}
        | sometimes(0.35, **gun | sometimes(0.3, aaDefenseSides=4))
        | sometimes(0.3, marine=rng.choice([-1, 1, 2]))
        | sometimes(0.3, seaAttack=rng.randint(0, 3), seaDefense=rng.randint(0, 3))
        | sometimes(0.15, cannotTarget=some())
        | sometimes(0.15, cannotBeTargetedBy=some())
    )


_ROLES = ("attack", "defense")
_SWITCHES = {"lowLuck": 0.2, "lowLuckAA": 0.3, "chooseAACasualties": 0.25, "bestDie": 0.15}
_SWITCHES |= {"strikeFirstAlways": 0.5}
_SWITCHES |= dict.fromkeys(
    ("transportsLast", "defendersStrikeFirst", "submerge", "bombardReturnFire", "bombardCap"), 0.5
)


def scenario(seed):
    """Units, rules, and a fight as keywords."""
    rng, names = random.Random(seed), ["ant", "bee", "cat", "dog", "eel"]
    sides, ground = rng.choice([4, 6, 6, 8, 12]), rng.choice(["land", "sea"])
    units = {name: _unit(rng, names, [ground, ground, "air"], sides) for name in names}
    supports = {}
    for number in range(rng.randint(0, 4)):
        supports.setdefault(rng.choice(names), {})[f"rule{number}"] = {
            "to": rng.sample(names, rng.randint(1, 5)),
            "faction": rng.choice([["allied"], ["allied"], ["enemy"], ["allied", "enemy"]]),
            "side": rng.choice([["attack"], ["defense"], list(_ROLES), list(_ROLES)]),
            "dice": rng.sample(["strength", "roll", "aaStrength", "aaRoll"], rng.randint(1, 3)),
            "bonus": rng.choice([-2, -1, 1, 1, 2]),
            "number": rng.randint(1, 3),
            "label": rng.choice("ab"),
            "limit": rng.choice([1, 1, 2, -1]),
        }
    terrain = {role: {name: rng.randint(-2, 2) for name in names[:3]} for role in _ROLES}
    rules = {
        "combat": {"sides": sides, f"{ground}Rounds": rng.choice([0, 0, 0, 2, 5])}
        | {name: rng.random() < chance for name, chance in _SWITCHES.items()},
        "terrains": {"hills": {"says": "Hills", **terrain}},
        "supports": supports,
    }
    fight = {
        side: rng.choices(rng.sample(names, rng.randint(1, 3)), k=rng.randint(1, 5))
        for side in ("attackers", "defenders")
    }
    fighters = (units[name] for side in fight.values() for name in side)
    ashore = ground == "land" and rng.random() < 0.4
    if ground == "sea" and all(unit["domain"] == "air" for unit in fighters):
        rules["combat"]["seaRounds"] = 0
    for name, strength in (("sloop", 1), ("monitor", 3)):
        units[name] = {"domain": "sea", "attack": 2, "bombard": strength, "flags": ["bombards"]}
    fight["support"] = rng.choices(["sloop", "monitor"], k=rng.randint(1, 4)) if ashore else []
    fight["when"] = [name for name in ("hills", "amphibious") if rng.random() < 0.4]
    fight["turns"] = rng.choice([None, None, None, None, 1, 3])
    fight["retreat"] = rng.choice([None, None, None, 1, 2])
    rules["combat"]["engineQuirks"] = rng.random() < 0.5
    return units, rules, fight


def with_tactics(seed):
    """The same, with submerging by choice, and half the time a second wave."""
    (units, rules, fight), rng = scenario(seed), random.Random(-seed)
    rules["combat"]["submergeBeforeFire"] = rng.random() < 0.4
    fight["submerge"] = rng.choice(["attackers", "defenders", "both"])
    for name in rng.sample(fight["attackers"] + fight["defenders"], 2):
        units[name]["flags"] = sorted({*units[name].get("flags", ()), "evades"})
    if rng.random() < 0.5:
        fight["second_wave"] = rng.choices(fight["attackers"] + fight["defenders"], k=2)
    return units, rules, fight
