"""The largest legal inputs. Each must end in an answer or a refusal, within the caps."""

from functools import partial

from benchmarks.measure import called
from benchmarks.table import Table, duration, memory, verdict

QUICK_SECONDS, MOST_SECONDS = 5, 30


def attempt(game, sides, edits=None, **terms):
    question = {"sides": sides, **terms}
    ran = called(
        "ours.largest",
        game,
        edits or {},
        question,
        runs=1,
        warm_up=False,
        most_seconds=MOST_SECONDS,
    )
    met = verdict(ran.seconds <= QUICK_SECONDS)
    return [ran.answers[0], duration(ran.seconds), f"{QUICK_SECONDS} s", met, memory(ran.megabytes)]


def _kinds(system, game, unit, most, hits, long_fight):
    """`most` are the edits that make the unit as large as it may be."""
    one, thousand = (unit, unit), (f"1000 {unit}",) * 2
    cases = {
        "sides of 100": partial(attempt, game, (f"100 {unit}",) * 2),
        "sides of 1,000": partial(attempt, game, thousand),
        hits: partial(attempt, game, one, most),
        "1,000 turns": partial(attempt, game, long_fight, turns=1000),
        "all three at once": partial(attempt, game, thousand, most, turns=1000),
        f"symbolic, {hits}": partial(attempt, game, one, most, symbolic=True),
        "symbolic, sides of 8": partial(attempt, game, (f"8 {unit}",) * 2, symbolic=True),
    }
    return {f"{system}, {kind}": case for kind, case in cases.items()}


TABLE = Table(
    "Largest inputs",
    ("Ends in", "Time", "Target", "Met", "Peak memory"),
    _kinds(
        "Race",
        "every-last-city",
        "infantry",
        {"infantry.hits": 1000},
        "1,000 hits",
        ("12 bomber", "3 destroyer"),
    )
    | _kinds(
        "Stack",
        "another-world",
        "infantry",
        {"infantry.hits": 1000, "infantry.attackRolls": 1000, "infantry.defenseRolls": 1000},
        "1,000 hits and dice",
        ("40 infantry", "30 infantry"),
    )
    | _kinds(
        "d20",
        "grid-wargame",
        "riflemen",
        {"riflemen.strength": 10_000, "riflemen.rateOfFire": 10_000},
        "strength and rate of fire 10,000",
        ("2 riflemen, cavalry", "2 militia, machine_guns"),
    ),
)
