"""A large table of matchups is worked out at once; here it is held to the fights one by one."""

import random

import pytest
from race_game import NO_CLAMP, UNITS, UNROUNDED, at_share, proving

from balance import BadInput, NoAnswer
from balance.analysis.matchups import table as matchups
from balance.systems.race import many_duels, many_rounds


@pytest.fixture
def at_once(monkeypatch):
    monkeypatch.setattr(matchups, "MOST_EXACT", 0)


def shaken(seed, edits):
    """Nine units that between them have every flag, with other hits, flak and runs."""
    rng = random.Random(seed)
    stats = {"hits": (1, 6), "def": (1, 5), "flak": (0, 5), "strikeRun": (0, 3)}
    changes = {
        f"{unit}.{stat}": rng.randint(*span) for unit in UNITS for stat, span in stats.items()
    }
    changes |= {"owl.strikeRun": 1 + seed % 3, "wasp.strikeRun": 2}
    units = ["owl", "condor", "eel", "hunter", "dart", "digger", "wasp"]
    units += rng.sample(["raider", "hawk", "tower", "barge", "archer"], 2)
    return proving(changes | edits), units


RULES = [
    {},
    UNROUNDED,
    {"combat.share": "round(1000 * A^2 / (A^2 + D^2))", "combat.damage": "1 + own // (other + 1)"},
    {"combat.share": "ceil(500 + 7.5 * (attacker.hits - defender.flak) - abs(A - D) / 90)"},
    {"combat.share": "max(200, min(A / 7, 900 - D / 9))", "combat.damage": "max(0, def - 2)"},
    {"combat.share": "1000 * sqrt(A) / (sqrt(A) + sqrt(D))", "combat.damage": "hits"},
    {"combat.share": "700 if A > D else 350", "combat.damage": '2 if "sonar" in flags else 1'},
    NO_CLAMP | {"combat.share": "(A - D) / 2 + 500", "combat.damage": "min(flak, 2)"},
    at_share(0),
    at_share(1000),
    {"rulings.highAltitude": "no-flak", "rulings.submerged": "sonar-only"},
]
TERMS = [
    {},
    {"when": "city, entrenched, amphibious", "turns": 2},
    {"when": "city, suppressed, detected", "turns": 3},
    {"turns": 4},
]


@pytest.mark.parametrize("seed", range(2 * len(RULES)))
def test_the_table_is_that_of_the_fights_one_by_one(at_once, seed):
    game, units = shaken(seed, RULES[seed // 2])
    table = game.matchups(units=units, **TERMS[seed % 4 if seed < 12 else 3 - seed % 4])
    assert table.methods == ["float"]
    for (attacker, defender), cell in table.cells.items():
        got = table.win[attacker][defender]
        if cell.win in (None, 0, 1):
            assert got == cell.win, (attacker, defender)
        else:
            assert 0 < got < 1
            assert got == pytest.approx(float(cell.win), abs=1e-12), (attacker, defender)
    reads = {path for cell in table.cells.values() for path in cell.basis.reads}
    assert set(table.basis.reads) == reads


def test_a_chance_past_the_reach_of_floats_is_not_shown_as_certain(at_once):
    game = proving({"red.hits": 1000, "blue.hits": 1, "red.atkLand": 99, "red.def": 99})
    win = game.matchups(units="red, blue").win
    assert 1 - 1e-15 < win["red"]["blue"] < 1
    assert 0 < win["blue"]["red"] < 1e-300


def test_units_that_cannot_attack_leave_a_blank_table(at_once):
    assert proving().matchups(units="barge").win == {"barge": {"barge": None}}


@pytest.mark.parametrize("edit", [{"combat.damage": "def / 2"}, {"combat.share": "A / (A - D)"}])
def test_a_faulty_formula_is_told_as_in_a_single_fight(at_once, edit):
    with pytest.raises(BadInput) as alone:
        proving(edit).fight("red", "red")
    with pytest.raises(BadInput) as together:
        proving(edit).matchups(units="red, blue")
    assert str(together.value) == str(alone.value)


def test_too_much_work_is_refused(at_once, monkeypatch):
    monkeypatch.setattr(many_rounds, "MOST_ONE_AT_A_TIME", 3)
    with pytest.raises(NoAnswer, match="pair by pair"):
        proving({"combat.share": "sqrt(A * D) / 9"}).matchups()
    monkeypatch.setattr(many_duels, "WORK", 100)
    with pytest.raises(NoAnswer, match="fewer units or turns"):
        proving().matchups()


def test_a_small_roster_stays_exact():
    assert proving().matchups(units="red, blue").methods == ["exact"]
