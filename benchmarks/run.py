"""Prints median times as a Markdown table. Each repeat uses fresh numbers, to defeat caches."""

import os
import platform
import subprocess
import sys
import tempfile
import time
from statistics import median

import balance

GAME = balance.load("every-last-city")


def race(hits):
    def case(repeat):
        draft = GAME.edit({"infantry.hits": hits, "infantry.atkLand": 6 + repeat})
        return draft.fight("infantry", "infantry").endings

    return case


def raid(repeat):
    return GAME.edit({"bomber.atkSea": 10 + repeat}).fight("4 bomber", "destroyer", turns=2).win


def matchups(repeat):
    return GAME.edit({"conditions.city.defence": 1100 + 70 * repeat}).matchups(when="city")


def retune(variant):
    return command("retune", "--variant", variant)


def command(*words):
    def case(repeat):
        with tempfile.TemporaryDirectory() as folder:
            line = [sys.executable, "-m", "balance", *words]
            subprocess.run(line, cwd=folder, check=True, capture_output=True)

    return case


CASES = {
    "One race, 14 hits a side, every ending": (race(14), 9),
    "One race, 1,000 hits a side, every ending": (race(1000), 5),
    "Four Bombers over two turns": (raid, 5),
    "All matchups of 23 units": (matchups, 5),
    "`balance odds`, whole process": (command("odds", "infantry", "infantry"), 5),
    "`balance check`, whole process": (command("check"), 5),
    "`balance retune --variant squared`, whole process": (retune("squared"), 3),
    "`balance retune --variant double-damage`, whole process": (retune("double-damage"), 3),
    "`balance retune --variant weaker-cities`, whole process": (retune("weaker-cities"), 3),
    "`balance report`, whole process": (command("report"), 3),
}


def seconds(case, repeat):
    start = time.perf_counter()
    case(repeat)
    return time.perf_counter() - start


if __name__ == "__main__":
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
    print("| Case | Median seconds |\n|---|--:|")
    for name, (case, repeats) in CASES.items():
        if all(word.lower() in name.lower() for word in sys.argv[1:]):
            print(
                f"| {name} | {median(seconds(case, n) for n in range(repeats)):.3g} |", flush=True
            )
