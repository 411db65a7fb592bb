"""Each way to play a script, against an interpreter that tries every path."""

from collections import Counter, defaultdict
from random import Random

import pytest
from naive_interpreter import TooManyPaths, whole_fight
from random_scripts import Writer

from balance.combat import scripted
from balance.combat.scripted.fights import ScriptedFight
from scripted_games import fight, game

UNITS = {
    "a": {"hits": 4, "power": 2, "best": "power"},
    "b": {"hits": 3, "power": 1, "best": "hits"},
}
SIDES = [("a", "b"), ("a,b", "a"), ("b", "b,a")]
SEEDS = range(70)


def case(seed, rounds):
    opening = Writer(-seed - 1, turn=bool(rounds)).script() if seed % 4 == 0 else ""
    script = Writer(seed, turn=bool(rounds)).script()
    combat = {"opening": opening, "rounds": rounds, "state": {"mark": 0}}
    design = game(script, UNITS, combat=combat)
    scripted.vet(design)
    return design, fight(design, *SIDES[seed % 3]), [opening, *[script] * rounds]


def by_hits(endings):
    return {(*end.attackers, *end.defenders): chance for end, chance in endings.items()}


def in_arrays(design, asked):
    played, found = ScriptedFight(design, asked), defaultdict(float)
    for position, weight in played.in_arrays(10**7).weights.items():
        found[played.ending(position)] += weight
    return by_hits(found)


@pytest.fixture(scope="module")
def cases():
    found = []
    for seed in SEEDS:
        design, asked, scripts = case(seed, rounds=2)
        stats = [UNITS[one.unit] for one in (*asked.attackers, *asked.defenders)]
        try:
            found.append((design, asked, whole_fight(scripts, stats, len(asked.attackers))))
        except TooManyPaths:
            continue
    assert sum(len(expected) > 2 for *_, expected in found) >= 18
    return found


def test_exact_odds(cases):
    for design, asked, expected in cases:
        assert by_hits(scripted.solve(design, asked).endings) == expected, design["combat.round"]


def test_arrays(cases):
    for design, asked, expected in cases:
        assert in_arrays(design, asked) == pytest.approx(expected), design["combat.round"]


def test_real_dice(cases):
    for design, asked, expected in cases:
        random = Random(1)
        seen = by_hits(Counter(scripted.play(design, asked, random) for _ in range(100)))
        assert seen.keys() <= expected.keys(), design["combat.round"]
        assert all(abs(seen.get(end, 0) / 100 - p) < 0.22 for end, p in expected.items())


def test_the_working_can_be_written(cases):
    for design, asked, _ in cases:
        assert scripted.working(design, asked)[-1].steps[-1].says.count(" hp") >= 2


@pytest.mark.parametrize("seed", range(0, 60, 3))
def test_arrays_agree_with_the_engine_on_fights_without_a_cap(seed):
    design, asked, _ = case(seed, rounds=0)
    expected = by_hits(scripted.solve(design, asked).endings)
    assert in_arrays(design, asked) == pytest.approx(expected)
