"""Repairs of small seeded games against brute force, which shares no code with the search."""

import json
import math
import random
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import pytest

import balance
from balance.analysis.retune import search

SHARES = {
    "floor(1000 * A / (A + D))": lambda a, d: 1000 * a // (a + d),
    "floor(1000 * A^2 / (A^2 + D^2))": lambda a, d: 1000 * a * a // (a * a + d * d),
    # An odd attack is punished, so more attack is not always better.
    "500 + (A - D) // 20 - 300 * (A // 1000 - 2 * (A // 2000))": (
        lambda a, d: 500 + 50 * (a - d) - 300 * (a % 2)
    ),
}
PEAKS = {
    "max(100, 800 - abs(A - 2*D) // 10)": lambda a, d: max(100, 800 - 100 * abs(a - 2 * d)),
    "max(100, 800 - (A - D - 30000)^2 // 20000)": (
        lambda a, d: max(100, 800 - 50 * (a - d - 30) ** 2)
    ),
    "800 if abs(2*A - D) <= 3000 else 200": lambda a, d: 800 if abs(2 * a - d) <= 3 else 200,
}
UNITS = ("a", "b", "c")
STATS = ("hits", "atkLand", "def")


@cache
def race(share, own, other):
    rounds, p = own + other - 1, Fraction(min(950, max(50, share)), 1000)
    return sum(
        math.comb(rounds, k) * p**k * (1 - p) ** (rounds - k) for k in range(other, rounds + 1)
    )


class Puzzle:
    """Three units, of which a and b share a class; a few claims; and four values that may move."""

    def __init__(self, seed):
        rng = random.Random(seed)
        self.formula = list(SHARES)[seed % 3]
        self.share = SHARES[self.formula]
        self.start = {f"{unit}.{stat}": rng.randint(2, 6) for unit in UNITS for stat in STATS}
        self.vary = rng.sample(sorted(self.start), 4)
        self.claims = {}
        # Most claims are drawn to suit one hidden point, so that most puzzles have a repair.
        hidden = self.start | {path: rng.choice(self.span(path)) for path in self.vary}
        for index in range(4):
            pair = rng.choice(UNITS), rng.choice(UNITS)
            centre = round(100 * self.win(hidden, *pair)) + (rng.random() < 0.15) * 20
            low, high = rng.choice([(centre - 4, 200), (-1, centre + 4), (centre - 6, centre + 6)])
            self.claims[f"c{index}"] = (*pair, low, high)

    def span(self, path):
        return range(math.ceil(self.start[path] / 2), 2 * self.start[path] + 1)

    def win(self, values, a, d):
        share = self.share(values[f"{a}.atkLand"], values[f"{d}.def"])
        return race(share, values[f"{a}.hits"], values[f"{d}.hits"])

    def held(self, values):
        return frozenset(
            name
            for name, (a, d, low, high) in self.claims.items()
            if low <= 100 * self.win(values, a, d) <= high
        )

    def cost(self, values):
        moved = (path for path in self.vary if values[path] != self.start[path])
        return sum(abs(math.log(values[path] / self.start[path])) + 0.05 for path in moved)

    def points(self):
        for chosen in product(*map(self.span, self.vary)):
            values = self.start | dict(zip(self.vary, chosen, strict=True))
            swapped = (
                (values[f"a.{s}"] - values[f"b.{s}"])
                * (self.start[f"a.{s}"] - self.start[f"b.{s}"])
                for s in STATS
            )
            if min(swapped) >= 0:
                yield values

    def load(self, workspace):
        def three_units(document, units):
            document["units"] = [
                units["infantry"]
                | {"id": unit, "name": unit, "class": "armour" if unit == "c" else "infantry"}
                | {stat: self.start[f"{unit}.{stat}"] for stat in STATS}
                for unit in UNITS
            ]

        (workspace / "rules/small").mkdir()
        (workspace / "data/small").mkdir()
        workspace.change_roster(three_units, "data/small/roster.json")
        combat = f"[combat]\nshare = {json.dumps(self.formula)}\nlow = 50\nhigh = 950\n"
        (workspace / "rules/small/rules.toml").write_text(
            f'title = "Small"\nsystem = "race"\n{combat}', encoding="utf-8"
        )
        (workspace / "data/small/claims.toml").write_text(
            "".join(
                f'[claim.{name}]\nvalue = "duel({a}, {d})"\nbetween = ["{low}%", "{high}%"]\n'
                for name, (a, d, low, high) in self.claims.items()
            )
        )
        return balance.load("small")


class Peak(Puzzle):
    """One fight with strengths of 60 to 140, which only a narrow ridge of them can win."""

    def __init__(self, seed):
        rng = random.Random(seed)
        self.formula = list(PEAKS)[seed % 3]
        self.share = PEAKS[self.formula]
        self.start = {f"{unit}.{stat}": rng.randint(60, 140) for unit in UNITS for stat in STATS}
        self.start |= {"a.hits": 3, "b.hits": 3, "c.hits": 4}
        self.start |= {f"b.{stat}": self.start[f"a.{stat}"] for stat in STATS}
        self.vary = ["a.atkLand", "c.def"] if seed % 2 else ["a.atkLand", "c.hits"]
        self.claims = {"c0": ("a", "c", 85, 95)}


@pytest.mark.parametrize("seed", [0, 1, 2, 4])
def test_a_single_peak_matches_brute_force(workspace, monkeypatch, seed):
    monkeypatch.setattr(search, "EXHAUSTIVE_CELLS", 0)
    puzzle = Peak(seed)
    costs = [puzzle.cost(values) for values in puzzle.points() if puzzle.held(values)]
    repair = puzzle.load(workspace).retune(vary=puzzle.vary, alternatives=0)
    assert (repair.status, repair.monotone) == ("minimal" if costs else "impossible", ())
    assert repair.cost == pytest.approx(min(costs, default=0), abs=1e-5)


def ridge(workspace, formula, claim):
    puzzle = Peak(0)
    puzzle.formula = formula
    puzzle.start |= {"a.atkLand": 75, "b.atkLand": 75, "c.def": 64}
    puzzle.load(workspace)
    fight = '[fight.f]\nattackers = "a"\ndefenders = "c"\n'
    (workspace / "data/small/claims.toml").write_text(f"{fight}[claim.c0]\n{claim}")
    return balance.load("small")


def test_a_ridge_far_from_the_start_is_found(workspace):
    claim = 'value = "f.win"\nbetween = ["85%", "95%"]'
    repair = ridge(workspace, next(iter(PEAKS)), claim).retune(alternatives=0)
    assert (repair.status, repair.monotone) == ("minimal", ())
    assert 0.85 <= repair.game.fight("a", "c").win <= 0.95
    assert repair.cost <= math.log(128 / 75) + 0.05


def test_a_distance_is_repaired_as_the_same_band_is(workspace):
    claim = 'value = "abs(f.win - 50%)"\nat_most = "2%"'
    distance = ridge(workspace, next(iter(SHARES)), claim).retune(alternatives=0)
    workspace.replace(
        workspace / "data/small/claims.toml", claim, 'value = "f.win"\nbetween = ["48%", "52%"]'
    )
    band = balance.load("small").retune(alternatives=0)
    assert (distance.status, distance.changes) == ("minimal", band.changes)


def test_no_repair_among_too_many_cases_is_not_called_impossible(workspace, cli):
    ridge(workspace, next(iter(SHARES)), 'value = "f.win"\nabove = "99.999%"')
    result = cli("retune", "--game", "small", "--json")
    answer = json.loads(result.stdout)
    assert (result.exit_code, answer["status"], answer["unmended"]) == (1, "best_found", ["c0"])
    assert "one may exist" in repr(balance.load("small").retune())


@pytest.mark.parametrize("cells", [search.EXHAUSTIVE_CELLS, 0], ids=["every point", "corners"])
@pytest.mark.parametrize("seed", range(24))
def test_the_answer_matches_brute_force(workspace, monkeypatch, seed, cells):
    monkeypatch.setattr(search, "EXHAUSTIVE_CELLS", cells)
    puzzle = Puzzle(seed)
    held = [(puzzle.held(values), puzzle.cost(values)) for values in puzzle.points()]
    costs = [cost for names, cost in held if len(names) == len(puzzle.claims)]
    repair = puzzle.load(workspace).retune(vary=puzzle.vary, alternatives=0)
    if costs:
        mended = puzzle.start | repair.changes
        assert repair.status == "minimal"
        assert len(puzzle.held(mended)) == len(puzzle.claims)
        assert puzzle.cost(mended) == pytest.approx(min(costs), abs=1e-5)
        assert repair.cost == repair.bound == pytest.approx(min(costs), abs=1e-5)
        return
    subsets = (set(s) for size in range(1, 5) for s in combinations(puzzle.claims, size))
    conflicts = [s for s in subsets if not any(s <= names for names, _ in held)]
    assert (repair.status, repair.monotone) == ("impossible", ())
    assert set(repair.conflict) in conflicts
    assert len(repair.conflict) == len(conflicts[0])


def test_the_puzzles_cover_both_outcomes():
    def outcome(puzzle):
        whole = [values for values in puzzle.points() if len(puzzle.held(values)) == 4]
        return min((round(puzzle.cost(values) > 0) for values in whole), default="none")

    outcomes = [outcome(Puzzle(seed)) for seed in range(24)]
    assert outcomes.count(1) >= 10
    assert outcomes.count("none") >= 3
