"""Large made-up rosters."""

import json
import random
from pathlib import Path

STANDARD = Path(__file__).resolve().parent.parent / "data/every-last-city/roster.json"


def write_roster(folder, count, seed):
    """Copies of the shipped units, with their domains and flags, and every combat stat shaken."""
    rng, document = random.Random(seed), json.loads(STANDARD.read_text(encoding="utf-8"))
    models, units = document["units"], []
    for number in range(count):
        model = models[number % len(models)]
        unit = model | {"id": f"unit_{number}", "name": f"{model['name']} {number}"}
        for stat in ("hits", "atkLand", "atkSea", "atkAir", "def", "flak", "strikeRun"):
            unit[stat] = rng.randint(min(1, unit[stat]), 3 * unit[stat])
        units.append(unit)
    file = Path(folder, f"roster-{count}-{seed}.json")
    file.write_text(json.dumps(document | {"setId": "large", "units": units}), encoding="utf-8")
    return file


def write_sheet(file, rows, most_hits):
    """An ordinary sheet, whose prices have nothing to do with its stats."""
    rng, lines = random.Random(rows), ["Name,Cost,Attack,Defence,HP"]
    for number in range(rows):
        strengths = rng.randint(1, 20), rng.randint(1, 20)
        stats = rng.randint(50, 500), *strengths, rng.randint(most_hits // 10, most_hits)
        lines.append(",".join(map(str, (f"U{number}", *stats))))
    file.write_text("\n".join(lines), encoding="utf-8")


def write_recruits(file, rows):
    """For the starter rule `strikes`, with the range of hits and specials that its games have."""
    rng, types = random.Random(rows), ("blade", "pierce", "impact", "fire", "cold", "arcane")
    specials = ("charge", "poison", "drains", "slow", "firststrike", "magical", "berserk")
    lines = [f"Name,Cost,HP,Alignment,Damage,Strikes,Type,Specials,Hit on flat,{','.join(types)}"]
    for number in range(rows):
        cells = (
            *(f"U{number}", rng.randint(8, 23), rng.randint(16, 44)),
            *(rng.choice(("lawful", "chaotic", "neutral")), rng.randint(3, 9), rng.randint(1, 4)),
            *(rng.choice(types), rng.choice(specials) if number % 4 == 3 else ""),
            f"{rng.choice((50, 60, 60, 70))}%",
            *(f"{rng.choice((-20, 0, 0, 0, 20, 40))}%" for _ in types),
        )
        lines.append(",".join(map(str, cells)))
    file.write_text("\n".join(lines), encoding="utf-8")


def write_table(file, rows):
    """A designer's spreadsheet."""
    rng, lines = random.Random(rows), ["Name,Cost,Atk Land,Defence,HP"]
    for number in range(rows):
        stats = (rng.randint(30, 130), rng.randint(1, 9), rng.randint(0, 9), rng.randint(2, 12))
        lines.append(",".join(map(str, (f"Unit {number}", *stats))))
    file.write_text("\n".join(lines), encoding="utf-8")
