"""Time and peak memory of whole `balance import` and `export` processes as the rows grow."""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def table(rows):
    rng = random.Random(rows)
    lines = ["Name,Cost,Atk Land,Defence,HP"]
    for number in range(rows):
        stats = (rng.randint(30, 130), rng.randint(1, 9), rng.randint(0, 9), rng.randint(2, 12))
        lines.append(",".join(map(str, (f"Unit {number}", *stats))))
    return "\n".join(lines)


def measured(folder, *words):
    start = time.perf_counter()
    command = [sys.executable, "-m", "balance", *words]
    child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, words
    return f"{time.perf_counter() - start:.1f} s, {usage.ru_maxrss / 1024:.0f} MB"


CASES = {
    "`import` CSV `--as`": ("import", "units.csv", "--as", "big"),
    "`import` CSV `--save`": ("import", "units.csv", "--save", "more"),
    "`export` xlsx, every field": ("export", "units.xlsx", "--game", "big"),
    "`import` that xlsx `--as`": ("import", "units.xlsx", "--as", "again"),
}

if __name__ == "__main__":
    results = {name: [] for name in CASES}
    for rows in (1_000, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "units.csv").write_text(table(rows))
            for name, words in CASES.items():
                results[name].append(measured(folder, *words))
    print("| Case | 1,000 rows | 10,000 rows |\n|---|--:|--:|")
    for name, cells in results.items():
        print(f"| {name} | {' | '.join(cells)} |")
