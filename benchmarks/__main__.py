"""Prints the tables of the performance page. Words choose the cases that hold any of them."""

import os
import platform
import re
import sys
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from benchmarks import commands, desk, limits, solvers
from benchmarks.measure import Failed
from benchmarks.table import line

TABLES = (
    solvers.TABLE,
    commands.TABLE,
    commands.KEEPING,
    commands.SHEETS,
    desk.TABLE,
    desk.WRITTEN,
    commands.FILES,
    limits.TABLE,
)
LIBRARIES = ("gmpy2", "numpy", "scipy", "sympy", "ortools", "icepool", "stormpy")


def machine():
    processor = platform.processor() or platform.machine()
    with suppress(OSError, TypeError):
        processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[1]
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    libraries = []
    for name in LIBRARIES:
        with suppress(PackageNotFoundError):
            libraries.append(f"{name} {version(name)}")
    return (
        f"{os.cpu_count()} cores of {processor}, {memory:.0f} GB, {platform.system()}, "
        f"load {os.getloadavg()[0]:.1f} at the start.\n"
        f"Python {platform.python_version()}, {', '.join(libraries)}."
    )


def main(words):
    def wanted(table, case):
        return not words or any(w.casefold() in f"{table.title} {case}".casefold() for w in words)

    chosen = [(table, [case for case in table.cases if wanted(table, case)]) for table in TABLES]
    if not any(cases for _, cases in chosen):
        known = (f"{table.title}: {case}" for table in TABLES for case in table.cases)
        sys.exit("\n  ".join(["No case holds any of those words. The cases are:", *known]))
    print(machine())
    failures = []
    for table, cases in chosen:
        if not cases:
            continue
        print(f"\n### {table.title}\n\n{table.head()}")
        with table.setting() as given:
            for case in cases:
                try:
                    cells = table.cases[case](*given)
                except Failed as failure:
                    cells = ["**failed**", *[""] * (len(table.columns) - 1)]
                    failures.append(f"{case}: {failure}")
                print(line([case, *cells]), flush=True)
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main(sys.argv[1:])
