"""The purchase searches, against plain loops over `game.fight`."""

from itertools import product
from math import log

import pytest

import balance
from balance.analysis.purchases import shop
from balance.analysis.purchases.armies import counts, first_size
from balance.analysis.purchases.buys import Seat
from balance.design.errors import BadInput, NoAnswer, TooLarge

GAME = balance.load("another-world")


def all_but(*units):
    return [unit for unit in GAME.units if unit not in units]


def log_odds(chance):
    return log(chance / (1 - chance))


@pytest.mark.parametrize("most", [1, 2, 7, 40])
def test_the_first_size_is_found_wherever_it_is(most):
    for wanted in range(1, most + 3):
        for guess in (1, 5, 50):
            assert first_size(wanted.__le__, most, guess) == (wanted if wanted <= most else None)


def test_worth_lies_between_the_armies_that_bracket_it():
    attack, hold = GAME.worth("artillery", "3 infantry", against="3 infantry").additions
    low, high, gun = (
        log_odds(GAME.fight(army, "3 infantry").win)
        for army in ("4 infantry", "5 infantry", "3 infantry, artillery")
    )
    assert low < gun < high
    assert attack.gain.worth == pytest.approx(6 + 6 * (gun - low) / (high - low))
    held = 1 - GAME.fight("3 infantry", "3 infantry, artillery").win
    assert hold.gain.chance == pytest.approx(float(held))


@pytest.mark.parametrize(("name", "unit"), [("another-world", "marine"), (None, "infantry")])
def test_an_armys_own_unit_is_worth_its_price_in_any_system(name, unit):
    found = balance.load(name).worth(unit, f"2 {unit}")
    assert [one.gain.worth for one in found.additions] == pytest.approx([found.price] * 2)


def test_the_default_enemy_makes_the_most_even_fight():
    attack, _ = GAME.worth("marine", "5 infantry", when="mountains").additions
    wins = {n: GAME.fight("5 infantry", f"{n} infantry", when="mountains").win for n in range(1, 6)}
    assert len(attack.enemy) == min(wins, key=lambda n: abs(wins[n] - 0.5))


def test_a_general_is_worth_more_to_a_larger_army_and_a_fort_never_attacks():
    small, _, large, _ = GAME.worth("general", "3 infantry", "8 infantry").additions
    assert 0 < small.gain.worth < large.gain.worth
    assert small.gain.chance < 1, "the enemy should grow until the General can lose"
    attack, hold = GAME.worth("fort", "3 infantry").additions
    assert attack.gain is None
    assert hold.gain.worth > 0


def test_a_hopeless_fight_gives_no_figure():
    attack, _ = GAME.worth("militia", "2 militia", against="infantry", when="mountains").additions
    assert attack.gain is None


@pytest.fixture(scope="module")
def buys():
    kept = all_but("infantry", "marine", "halftrack", "mobile_infantry", "artillery", "aagun")
    return GAME.buys("4 infantry", terrains="jungle, desert, amphibious", ban=kept)


def test_terrain_changes_the_best_buy(buys):
    jungle, desert = Seat("jungle", False), Seat("desert", False)
    assert buys["marine"].value(jungle) > buys["marine"].value(desert)
    assert buys["halftrack"].value(desert) > buys["halftrack"].value(jungle)
    alone = GAME.worth("marine", "4 infantry", when="jungle").additions[0]
    assert buys["marine"].gains[jungle] == alone.gain


def test_only_a_unit_with_nothing_of_its_own_is_dominated(buys):
    found = buys.outclassed()
    assert "halftrack" in found.by["mobile_infantry"]
    assert "mobile_infantry" in found.dominated
    assert not {"marine", "artillery", "halftrack"} & set(found.dominated)
    assert found.unmeasured == ["aagun"]


def test_a_later_unit_never_outclasses_an_earlier_one():
    kept = all_but("halftrack", "mobile_infantry")
    later = GAME.edit({"halftrack.tier": 2}).buys("3 infantry", terrains=(), ban=kept)
    assert not later.outclassed().by


@pytest.mark.parametrize("most_tried", [0, 150])
@pytest.mark.parametrize("defending", [False, True])
def test_the_best_buy_is_the_best_of_every_army(monkeypatch, defending, most_tried):
    monkeypatch.setattr(shop, "_MOST_TRIED", most_tried)
    prices, chances = {"militia": 4, "infantry": 6, "artillery": 10}, []
    for bought in product(range(7), range(5), range(3)):
        if 0 < sum(n * price for n, price in zip(bought, prices.values(), strict=True)) <= 26:
            army = [unit for unit, n in zip(prices, bought, strict=True) for _ in range(n)]
            sides = ("3 marine", army) if defending else (army, "3 marine")
            win = GAME.fight(*sides, when="desert").win
            chances.append(1 - win if defending else win)
    found = GAME.best_buy(26, "3 marine", when="desert", defending=defending, ban=all_but(*prices))
    assert found.purchases[0].chance == max(chances)
    assert found.proven == bool(most_tried)
    assert all(one.price <= 26 for one in found.purchases)


def test_a_purchase_keeps_to_its_level_and_theatre():
    found = GAME.best_buy(20, "frigate", industry=1)
    bought = {unit for one in found.purchases for unit in counts(one.army)}
    assert bought <= {"pt_boat", "frigate", "zeppelin", "biplane"}


def test_the_least_army_wins_and_one_fewer_does_not():
    found = GAME.least_army("infantry", "artillery", chance="70%", adding="fort")
    for assault, held in zip(found.assaults, ("infantry", "infantry, fort"), strict=True):
        size = next(n for n in range(1, 20) if GAME.fight(f"{n} artillery", held).win >= 0.7)
        assert (len(assault.army), assault.price) == (size, 10 * size)


def test_an_army_that_cannot_win_is_not_given_a_size():
    (assault,) = GAME.least_army("infantry", "militia", when="mountains").as_json()["assaults"]
    assert (assault["army"], assault["win"]) == (None, 0)


@pytest.mark.parametrize(
    ("ask", "error", "words"),
    [
        (lambda: GAME.worth("general"), BadInput, "no army"),
        (lambda: GAME.worth("general", "3 infantary"), BadInput, "army: no unit"),
        (lambda: GAME.worth("admiral", "3 infantry"), NoAnswer, "does not fight beside"),
        (lambda: GAME.worth("general", "500 infantry"), TooLarge, "up to 200"),
        (lambda: GAME.worth("infantry", "fort"), NoAnswer, "name an enemy"),
        (lambda: GAME.buys("3 infantry", terrains="jungel"), BadInput, "jungle"),
        (lambda: GAME.best_buy(3, "infantry"), NoAnswer, "on offer for 3"),
        (lambda: GAME.best_buy(0, "infantry"), BadInput, "budget"),
        (lambda: GAME.best_buy(9000, "infantry"), TooLarge, "smaller"),
        (lambda: GAME.least_army("fort", "infantry", chance="100%"), BadInput, "chance"),
        (lambda: GAME.least_army("frigate", "infantry"), NoAnswer, "cannot take part"),
        (lambda: GAME.worth("marine", "infantry", when="air_battle"), NoAnswer, "only aircraft"),
        (lambda: GAME.best_buy(6, "infantry", when="air_battle"), NoAnswer, "only aircraft"),
        (lambda: GAME.least_army("fort"), BadInput, "nothing to attack with"),
    ],
)
def test_a_question_without_an_answer_says_why(ask, error, words):
    with pytest.raises(error, match=words):
        ask()


def test_each_card_opens_with_its_answer():
    found = GAME.buys("3 infantry", terrains=(), ban=all_but("infantry", "artillery", "cavalry"))
    assert "The best buy for attack is Artillery. The best buy for defence is Infantry." in (
        found._repr_html_()
    )
    assert "no better buy in any of these fights: 2." in found.by_level()._repr_html_()
    assert "Too dear in every fight: Cavalry." in found.prices()._repr_html_()
    assert "to none of" in GAME.worth("cavalry", "2 infantry", "3 infantry")._repr_html_()
    least = GAME.least_army("infantry", "armour", "infantry", chance="60%")
    assert "To beat Infantry: 2 × Infantry, for 12." in least._repr_html_()
