"""Strategic bombing, against an enumeration of every die that shares no code with it."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import pytest

import balance
from balance.design.errors import BadInput, Lacking, NoAnswer, TooLarge

GAME = balance.load("another-world")
FACES = {"med_bomber": range(2, 7), "bomber": range(3, 9)}


def every_roll(bombers, room, *, shots=None, hit=Fraction(1, 12), tough=()):
    """The chance of each damage and of each loss, by picking who is shot at and rolling all."""
    damage, lost = Counter(), Counter()
    aims = list(combinations(range(len(bombers)), len(bombers) if shots is None else shots))
    for aimed in aims:
        for hits in product((True, False), repeat=len(aimed)):
            chance = hit ** sum(hits) * (1 - hit) ** hits.count(False) / len(aims)
            down = {i for i, h in zip(aimed, hits, strict=True) if h and bombers[i] not in tough}
            lost[len(down)] += chance
            rolls = list(product(*(FACES[b] for i, b in enumerate(bombers) if i not in down)))
            for roll in rolls:
                damage[min(room, sum(roll))] += chance / len(rolls)
    return dict(+damage), dict(+lost)


@pytest.mark.parametrize(
    ("edits", "rules"),
    [
        ({}, {}),
        ({"bombing.aaShots": 2}, {"shots": 2}),
        ({"bombing.aaShots": 0}, {"shots": 0}),
        ({"bombing.aaHit": "damages"}, {"tough": ["bomber"]}),
        ({"bombing.aaHit": "damages", "bombing.aaShots": 3}, {"tough": ["bomber"], "shots": 3}),
        ({"bombing.aa": 20}, {"hit": Fraction(1)}),
    ],
)
@pytest.mark.parametrize(("target", "start", "room"), [("factory5", 0, 18), ("city3", 2, 7)])
def test_a_raid_matches_every_roll(edits, rules, target, start, room):
    bombers = ["bomber", "med_bomber", "bomber", "med_bomber"]
    raid = GAME.edit(edits).raid(bombers, target, damage=start)
    damage, lost = every_roll(bombers, room, **rules)
    assert (raid.damage, raid.lost) == (damage, lost)
    assert raid.destroyed == damage.get(room, 0)
    each = 35 if "tough" in rules else 40
    assert raid.price_lost == each * sum(down * chance for down, chance in lost.items())


def test_an_airfield_stops_working_before_it_is_destroyed():
    raid = GAME.raid("med_bomber", "Airfield")
    assert (raid.destroyed, raid.disabled) == (Fraction(11, 60), Fraction(44, 60))
    later = GAME.edit({"bombing.disabled": "above"}).raid("med_bomber", "airfield")
    assert later.disabled == Fraction(33, 60)
    assert "bombing.disabled" in raid.basis.assumed
    assert "bombing.disabled" not in GAME.raid("med_bomber", "city2").basis.assumed


def test_an_unfinished_ship_is_lost_to_one_more_than_its_stage():
    chances = [GAME.raid("med_bomber", f"battleship_phase{n}").destroyed for n in range(1, 5)]
    assert chances == [Fraction(n, 5) for n in (5, 4, 3, 2)]
    guarded = GAME.edit({"bombing.hullsFire": True}).raid("med_bomber", "battleship_phase1")
    assert guarded.destroyed == Fraction(11, 12)


def test_every_target_is_in_the_overview():
    found = {one.target.id: one for one in GAME.raids("2 bomber").raids}
    assert len(found) == 16 + (1 + 2 + 3 + 4 + 2) + 1
    assert found["bunker"].damage == every_roll(["bomber"] * 2, 8)[0]


@pytest.mark.parametrize(
    ("bombers", "target", "damage", "error", "words"),
    [
        ("fighter", "city1", 0, NoAnswer, "Fighter cannot bomb"),
        ("bomber", "factry2", 0, BadInput, 'Did you mean "factory2"'),
        ("bomber", "cruiser", 0, NoAnswer, "cruiser_phase1"),
        ("bomber", "aagun", 0, NoAnswer, "no bombing damage"),
        ("bomber", "city1", 3, BadInput, "Use 0 to 2"),
        ("bomber", "city1", -1, BadInput, "out of range"),
        ("", "city1", 0, BadInput, "Name 1 to 100"),
        ("101 bomber", "city1", 0, BadInput, "Name 1 to 100"),
    ],
)
def test_a_raid_that_cannot_be_flown_says_why(bombers, target, damage, error, words):
    with pytest.raises(error, match=words):
        GAME.raid(bombers, target, damage=damage)


def test_a_vast_raid_is_refused_and_a_game_without_bombing_says_so():
    vast = GAME.edit({"bombing.bombers.bomber.sides": 100, "structures.city1.maxDamage": 1000})
    with pytest.raises(TooLarge):
        vast.raid("100 bomber", "city1")
    with pytest.raises(Lacking, match=r"\[bombing\]"):
        balance.load("every-last-city").raid("bomber", "city")
