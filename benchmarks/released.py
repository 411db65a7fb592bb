"""A named stack battle in this tree and in the released commit, in CPU time.

Run as a file, it times one battle in whichever tree is the working folder.
"""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
from io import BytesIO
from pathlib import Path
from statistics import median
from time import process_time

RELEASED = "0b27ec7"
ROOT = Path(__file__).resolve().parent.parent
# The trees take turns, so that a busy spell of the machine falls on both.
TURNS = 3


def both(battle, runs):
    """The median seconds of this tree, and of the released one; None if git lacks that."""
    archive = subprocess.run(
        ["git", "archive", RELEASED], cwd=ROOT, capture_output=True, check=False
    )
    with tempfile.TemporaryDirectory() as folder:
        times = {ROOT: []}
        if not archive.returncode:
            with tarfile.open(fileobj=BytesIO(archive.stdout)) as tar:
                tar.extractall(folder, filter="data")
            times[Path(folder)] = []
        for _ in range(TURNS):
            for tree, seconds in times.items():
                paths = [tree, tree / "tests/stack", tree / "tests/systems/stack"]
                environment = os.environ | {
                    "PYTHONPATH": os.pathsep.join(map(str, paths)),
                    "OPENBLAS_NUM_THREADS": "1",
                }
                line = [sys.executable, "-P", __file__, battle, str(runs)]
                seconds += json.loads(subprocess.check_output(line, cwd=tree, env=environment))
    ours, *theirs = map(median, times.values())
    return ours, next(iter(theirs), None)


def _timed(name):
    from stack_game import reference, reference_battles

    game, battle = reference(), reference_battles()[name]
    for module_name, module in list(sys.modules.items()):
        for value in vars(module).values() if module_name.startswith("balance.systems.") else ():
            if hasattr(value, "cache_clear"):
                value.cache_clear()
    start = process_time()
    results = game.fight(battle["attackers"], battle["defenders"], losses="given").outcome.results
    seconds = process_time() - start
    for result, chance in results.items():
        assert abs(chance - float(battle[result])) < 1e-9, f"{result} is {chance}"
    return seconds


if __name__ == "__main__":
    warm_up, *counted = (_timed(sys.argv[1]) for _ in range(1 + int(sys.argv[2])))
    print(json.dumps(counted))
