"""The mixed metagame, against every army that the budget buys, fought with `game.fight`."""

import json
from importlib import import_module
from itertools import product

import pytest
from metagame_game import priced

import balance
from balance.analysis.metagame import contests
from balance.analysis.purchases import shop
from balance.combat.fight import read_fight
from balance.combat.trials import Trials
from balance.systems.stack import estimates

STACK = balance.load("another-world")
PRICES = {"militia": 4, "infantry": 6, "artillery": 10}


def only(game, units, **options):
    banned = [unit for unit in game.units if unit not in units]
    return game.metagame(mixed=True, ban=banned, theatre="land", **options)


def gain(game, army, other):
    seats = (game.fight(army, other).swing, game.fight(other, army).swing)
    return float(seats[0] - seats[1]) / 2


def listed(counts):
    return [unit for unit, many in counts.items() for _ in range(many)]


@pytest.mark.parametrize(("most_tried", "status"), [(150, "proven"), (0, "best_found")])
def test_no_army_gains_on_the_equilibrium(monkeypatch, most_tried, status):
    monkeypatch.setattr(shop, "_MOST_TRIED", most_tried)
    answer = only(STACK, PRICES, budget=26).as_json()
    assert answer["contests"][0]["status"] == status
    assert sum(one["rate"] for one in answer["armies"]) == pytest.approx(1)
    assert any(len(one["army"]) > 1 for one in answer["armies"])
    for bought in product(range(7), range(5), range(3)):
        if 22 < sum(n * price for n, price in zip(bought, PRICES.values(), strict=True)) <= 26:
            army = listed(dict(zip(PRICES, bought, strict=True)))
            gains = (
                one["rate"] * gain(STACK, army, listed(one["army"])) for one in answer["armies"]
            )
            assert sum(gains) <= 0.001 * 26


def test_a_unit_that_is_the_same_but_dearer_is_worth_the_cheaper_price():
    twin = {f"blue__{stat}": priced()[f"red.{stat}"] for stat in ("atkLand", "def", "hits")}
    game = priced("red", "blue", red__worksCost=20, blue__worksCost=30, **twin)
    red, blue = game.metagame(mixed=True).contests[0].picks.values()
    assert (red.verdict, blue.verdict) == ("dominant", "never")
    assert (red.fair_price, blue.fair_price) == pytest.approx((20, 20))


def test_a_unit_that_only_uses_up_the_change_is_not_said_to_earn_its_price(workspace):
    rows = "Unit,Gold,HP,Damage,Armor", "Peasant,5,4,3,0", "Ogre,20,40,9,1"
    (workspace / "units.csv").write_text("\n".join(rows), encoding="utf-8")
    game = balance.import_game("units.csv", "mine").game
    line = next(
        one for one in repr(game.metagame(mixed=True, budget=25)).splitlines() if "would" in one
    )
    assert line.split()[0] == "Peasant"


def test_a_unit_that_no_army_wants_is_not_worth_much_more_than_its_price(game):
    (contest,) = game.metagame(mixed=True, industry=2, theatre="land", size=2).contests
    unbuilt = [pick for pick in contest.picks.values() if pick.verdict == "never"]
    assert "field_gun" in [pick.id for pick in unbuilt]
    assert all(0 < pick.fair_price < 1.15 * pick.price for pick in unbuilt)


def test_guns_are_built_for_their_shells_and_not_for_their_charge(game):
    cheap = game.edit({"field_gun.worksCost": 60, "field_gun.bombardShots": 6})

    def share(bombard):
        found = only(cheap, ["infantry", "field_gun"], industry=1, bombard=bombard)
        return found.contests[0].picks["field_gun"].high

    assert share(None) > share(0) == 0


def test_one_aircraft_does_not_shield_an_army_that_infantry_could_attack(game):
    arena = contests.EqualBudgets(game.design, (), 3, contests.metagame_trials(game.design))
    prices = {"infantry": 60, "fighter": 126}
    armies = contests.MixedArmies(arena.trials, prices, 186, (), None, arena.can_attack)
    attackers, defenders = (
        game.fight(side, "scout").fight.attackers for side in ("3 infantry", "infantry, fighter")
    )
    seats = (
        game.fight("3 infantry", "infantry").swing,
        game.fight("infantry, fighter", "3 infantry").swing,
    )
    assert armies.payoff(attackers, defenders) == pytest.approx(
        float(seats[0] - seats[1]) / 2 / 186
    )


def test_a_search_that_runs_out_of_work_says_so(monkeypatch):
    monkeypatch.setattr(contests, "_MIXED_WORK", 10_000_000)
    game = priced("red", "blue", "digger", red__worksCost=10, red__hits=1, blue__hits=9)
    found = game.metagame(mixed=True, budget=300)
    assert found.contests[0].mixture.status == "stopped"
    assert "The search stopped" in repr(found)


def test_a_fight_that_is_sampled_counts_the_work_that_was_given_up(monkeypatch):
    solve = import_module("balance.systems.stack.solve")
    monkeypatch.setattr(solve, "SAMPLING_WORK", 200_000)
    monkeypatch.setattr(solve, "FLOAT_SIZE", 0)
    monkeypatch.setattr(estimates, "FLOAT_SIZE", 0)
    trials = Trials(STACK.design, exact_size=0)
    trial = trials.run(read_fight(STACK.design, "31 militia", "31 militia"), losses=True)
    assert trial.method == "sampled"
    assert trials.work > 2 * 200_000 * solve.NANOSECONDS


def test_it_works_in_d20_volleys_and_claims_no_proof_from_samples(cli):
    words = (
        "--game",
        "grid-wargame",
        "--ban",
        "cavalry,armoured_car,field_guns,riflemen",
        "--budget",
        112,
    )
    answer = json.loads(cli("metagame", "--mixed", "--json", *words).stdout)
    assert answer["armies"]
    assert ("sampled" in answer["methods"], answer["contests"][0]["status"]) == (True, "best_found")


@pytest.mark.parametrize("option", ["--budget", "--bombard"])
def test_its_options_need_it(cli, option):
    result = cli("metagame", option, 2)
    assert (result.exit_code, "--mixed" in result.stderr) == (2, True)


def test_one_type_gives_no_advice_on_price(game):
    text = repr(game.metagame(industry=1))
    assert "no advice" in text
    assert "fair" not in text.casefold()
