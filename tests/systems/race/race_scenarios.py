"""Random small fights in the made-up game, which between them use every rule and ruling."""

import random
import tomllib

from race_game import NO_CLAMP, RULES, UNITS, proving
from race_simulator import DAMAGES, SHARES, Scenario, Simulator
from scipy.stats import binom

TABLES = tomllib.loads(RULES)
RULINGS = {
    "suppression": ("after-shells", "at-once"),
    "siege": ("attack", "shots", "damage"),
    "submerged": ("any-attack", "sonar-only"),
    "ambush": ("each-target", "once-a-turn"),
    "highAltitude": ("untouchable", "no-flak"),
    "runOrder": ("given", "healthiest", "weakest"),
}
# Attackers and defenders that bring rules into play more often than a draw from everyone would.
THEATRES = (
    ("red blue raider hawk", "digger digger blue"),
    ("eel hunter raider wasp", "eel barge hunter"),
    ("wasp owl condor dart hawk", "archer tower hunter barge digger"),
    ("hawk owl dart tower archer condor", "condor wasp owl blue"),
    (" ".join(UNITS), " ".join(UNITS)),
)


def draw(rng):
    """A fight, which the rules may or may not allow."""
    attackers, defenders = (
        [
            (name, rng.choice([UNITS[name]["hits"], rng.randint(1, UNITS[name]["hits"])]))
            for name in rng.choices(names.split(), k=rng.choice([1, 2, 2, 3]))
        ]
        for names in rng.choice(THEATRES)
    )
    edits = {f"rulings.{name}": rng.choice(options) for name, options in RULINGS.items()}
    edits["combat.share"] = rng.choice(list(SHARES))
    edits["combat.damage"] = rng.choice(["1"] * 4 + list(DAMAGES))
    edits |= rng.choice([{}, {}, NO_CLAMP, {"combat.low": 400, "combat.high": 650}])
    return Scenario(
        attackers,
        defenders,
        when=[name for name in TABLES["conditions"] if rng.random() < 0.3],
        support=rng.choices(["mortar", "ram", "ram", "hunter"], k=rng.choice([0, 0, 1, 1, 2])),
        turns=rng.choice([1, 1, 2, 3]),
        edits=edits,
    )


def simulator(scenario):
    return Simulator(TABLES, UNITS, scenario)


def legal(seed):
    rng = random.Random(seed)
    while not simulator(scenario := draw(rng)).is_legal():
        pass
    return scenario


def assert_plausible(counts, chances, scenario):
    """Each count is inside its exact binomial range, leaving out a millionth at either end."""
    assert set(counts) <= set(chances), scenario
    expected = [min(1.0, float(chance)) for chance in chances.values()]
    ranges = zip(chances, *binom.interval(1 - 2e-6, counts.total(), expected), strict=True)
    assert not [key for key, low, high in ranges if not low <= counts[key] <= high], scenario


def solved(scenario):
    attackers, defenders = (
        [name if hits == UNITS[name]["hits"] else f"{name}@{hits}" for name, hits in side]
        for side in (scenario.attackers, scenario.defenders)
    )
    return proving(scenario.edits).fight(
        attackers, defenders, when=scenario.when, support=scenario.support, turns=scenario.turns
    )
