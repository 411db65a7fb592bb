"""Fights and matchups within one process, each beside its peer if it has one."""

from functools import partial
from importlib.util import find_spec
from operator import eq

from benchmarks import released
from benchmarks.measure import Failed, called
from benchmarks.table import Table, duration, memory, verdict


def _close(ours, theirs):
    return all(abs(ours.get(end, 0) - theirs.get(end, 0)) < 1e-12 for end in {*ours, *theirs})


def beside(peer, case, *arguments, runs, times, peers=None, floats=False):
    """Ours must be `times` as fast, and give the very same fractions in every run.

    With `floats`, each of our chances must be within 1e-12 of the peer's.
    """
    ours = called(f"ours.{case}", *arguments, runs=runs)
    mine, target = duration(ours.seconds), f"{times}×"
    if not find_spec(peer):
        return [mine, f"{peer} is not installed", "", target, "", memory(ours.megabytes)]
    theirs = called(f"peers.{case}", *(peers or arguments), runs=runs)
    if not all(map(_close if floats else eq, ours.answers, theirs.answers)):
        raise Failed(f"{peer} gives another answer")
    ratio = theirs.seconds / ours.seconds
    peaks = f"{memory(ours.megabytes)} ({memory(theirs.megabytes)})"
    peers_time = f"{peer} {duration(theirs.seconds)}"
    return [mine, peers_time, f"{ratio:.1f}×", target, verdict(ratio >= times), peaks]


def alone(case, *arguments, runs, seconds=None, megabytes=None):
    ours = called(f"ours.{case}", *arguments, runs=runs)
    target, met = "", ""
    if seconds:
        target = f"{seconds} s" + (f", {memory(megabytes)}" if megabytes else "")
        met = verdict(ours.seconds <= seconds and (not megabytes or ours.megabytes <= megabytes))
    return [duration(ours.seconds), "", "", target, met, memory(ours.megabytes)]


def growth():
    """Ten times the units make a hundred times the pairs."""
    small, large = (called("ours.matchups", count, runs=3) for count in (100, 1000))
    ratio = large.seconds / small.seconds
    met = verdict(large.seconds <= 2 and ratio <= 100)
    cells = [
        duration(large.seconds),
        f"100 units {duration(small.seconds)}",
        f"{ratio:.0f}× as long",
    ]
    return [
        *cells,
        "2 s, at most 100×",
        met,
        f"{memory(large.megabytes)} ({memory(small.megabytes)})",
    ]


icepool, storm = partial(beside, "icepool"), partial(beside, "stormpy")


def battle(name, *, runs, times):
    ours, theirs = released.both(name, runs)
    if theirs is None:
        return [duration(ours), "the released commit is not here", "", f"{times}×", "", ""]
    ratio = theirs / ours
    cells = [duration(ours), f"released {duration(theirs)}", f"{ratio:.1f}×", f"{times}×"]
    return [*cells, verdict(ratio >= times), ""]


TABLE = Table(
    "Solvers",
    ("Ours", "Peer", "Ratio", "Target", "Met", "Peak memory (peer's)"),
    {
        "Race, every ending, 14 hits a side": partial(icepool, "race", 14, runs=101, times=10),
        "Race, every ending, 100 hits a side": partial(icepool, "race", 100, runs=11, times=30),
        "Race, win polynomial, 14 hits": partial(storm, "polynomial", 14, runs=31, times=10),
        "Race, win polynomial, 30 hits": partial(storm, "polynomial", 30, runs=21, times=10),
        "Race, four Bombers over two turns": partial(alone, "raid", runs=5),
        "Matchups of 1,000 units": growth,
        "Stack, 10 against 10 in fractions, peer's chain solver": partial(
            icepool, "stack", runs=15, times=10, peers=["inf"]
        ),
        "Stack, 10 against 10 in fractions, peer told that 19 rounds suffice": partial(
            icepool, "stack", runs=11, times=10, peers=[19]
        ),
        "Stack, `land_100v100`": partial(battle, "land_100v100", runs=7, times=2),
        "Stack, `sea_20v20`": partial(battle, "sea_20v20", runs=3, times=7),
        "Stack, `sea_hard_40v40`": partial(battle, "sea_hard_40v40", runs=1, times=10),
        "Written, highest dice, 30 against 30, in fractions": partial(
            icepool, "highest_dice", runs=3, times=20
        ),
        "Written, 100 hits a side and 13 damage values, in floats": partial(
            icepool, "scaled_blows", runs=3, times=10, floats=True
        ),
        "Written, one exchange of four strikes a side": partial(
            icepool, "exchange", runs=41, times=1
        ),
        "Written, matchups of 42 units under `strikes`, one attack": partial(
            alone, "recruits", 1, runs=3, seconds=1
        ),
        "Written, matchups of 42 units under `strikes`, to the death": partial(
            alone, "recruits", None, runs=3, seconds=1
        ),
        "d20, strength 10 and rate of fire 3 a side": partial(alone, "volleys", runs=3, seconds=1),
    },
)
