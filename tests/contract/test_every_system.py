"""What every combat system promises, tried on a shipped game or a starter of each."""

import json
import pickle
import random
from fractions import Fraction
from functools import cache

import pytest
import sympy

import balance
from balance.apps.desk.draft import Draft
from balance.combat.outcome import RESULTS, SIDES
from balance.game.features import FEATURES
from balance.store.starters import starters
from written_games import starter

# A game, two sides that are solved exactly, and a duel small enough for a formula.
CASES = {
    "race": ("every-last-city", ("2 infantry, armour@3", "2 infantry"), "infantry@2"),
    "stack": ("another-world", ("2 infantry, hvy_armour@1, fighter", "fort, aagun"), "infantry"),
    "d20": ("grid-wargame", ("riflemen@2", "riflemen@2"), "riflemen@1"),
    "written": ("damage-minus-armour", ("2 militia, raider@3", "guard, militia"), "guard@7"),
}


@cache
def load(name):
    return starter(name) if name in starters() else balance.load(name)


@pytest.fixture(params=CASES)
def system(request):
    return request.param


@pytest.fixture
def shipped(system):
    return load(CASES[system][0])


@pytest.fixture
def odds(system, shipped):
    return shipped.fight(*CASES[system][1])


def attack_of(odds):
    fight, design = odds.fight, odds.design
    return design.system.attack_path(design, fight.attackers[0].unit, fight.defenders[0].unit)


def test_every_system_is_tried():
    assert {name: load(case[0]).own.heading.system for name, case in CASES.items()} == {
        name: name for name in FEATURES.system_names
    }


def test_every_figure_comes_from_one_distribution(odds):
    assert odds.method == "exact"
    assert sum(odds.endings.values()) == 1
    assert all(type(chance) is Fraction and chance > 0 for chance in odds.endings.values())
    for result in RESULTS:
        ends = (chance for end, chance in odds.endings.items() if end.result == result)
        assert getattr(odds, result) == sum(ends)
    assert odds.design.system.results(odds.design, odds.fight) == (odds.outcome.results, "exact")
    for side in SIDES:
        toll, start = odds.casualties.of(side), odds.outcome.start.hits(side)
        assert len(start) == len(odds.fight.side(side))
        lost = sum(toll.start.values()) - sum(toll.survivors.values())
        assert lost == getattr(odds, side).units_lost
        assert all(
            0 <= a <= b for end in odds.endings for a, b in zip(end.hits(side), start, strict=True)
        )


def test_a_value_that_was_not_read_cannot_move_the_result(system, shipped, odds):
    fighters = {one.unit for one in (*odds.fight.attackers, *odds.fight.defenders)}
    owners = {*fighters, *shipped.design.system.rules.model_fields}
    unread = [
        path
        for path, value in shipped.design.values.items()
        if isinstance(value, int) and path not in odds.basis.reads and path.split(".")[0] in owners
    ]
    for path in random.Random(1).sample(unread, min(40, len(unread))):
        value = shipped[path]
        trial = shipped.design.trying({path: (not value) if type(value) is bool else value + 1})
        outcome = trial.system.solve(trial, odds.fight)[0]
        assert outcome.endings == odds.endings, path


def test_an_edit_is_marked_and_more_attack_helps(system, shipped, odds):
    path = attack_of(odds)
    stronger = shipped.edit({path: shipped[path] + 2}).fight(*CASES[system][1])
    assert stronger.win > odds.win
    assert stronger.basis.edited == (path,)
    assert shipped.fight(*CASES[system][1]).win == odds.win


def test_the_formula_at_todays_values_is_the_fraction(system, shipped):
    duel = shipped.fight(CASES[system][2], CASES[system][2])
    formula = duel.formula()
    today = {sympy.Symbol(one.name): sympy.Rational(one.value) for one in formula.letters}
    assert formula.expression.subs(today) == sympy.Rational(duel.win)


def test_the_attack_needed_is_the_least_that_reaches_the_target(system, shipped):
    sides = CASES[system][2], CASES[system][2]
    target = shipped.fight(*sides).win + Fraction(1, 1000)
    lever = shipped.fight(*sides).needed(target).attack
    *lower, at = (shipped.edit({lever.name: n + 1}).fight(*sides).win for n in range(lever.needed))
    assert at >= target > max(lower)


def test_the_command_gives_the_same_odds(system, cli, shipped, odds, monkeypatch):
    if system == "written":
        monkeypatch.chdir(shipped.workspace.root)
    game, sides, _ = CASES[system]
    told = json.loads(cli("odds", *sides, "--game", game, "--json").stdout)
    assert Fraction(told["exact"]["win"]) == odds.win
    assert sum(told[result] for result in RESULTS) == pytest.approx(1)
    assert told["swing"] == pytest.approx(
        told["defender"]["price_lost"] - told["attacker"]["price_lost"]
    )


def test_matchups_and_the_desk_agree_with_fights(shipped):
    attacker, defender = [
        unit for unit in shipped.units if shipped.matchups(units=unit).win[unit][unit]
    ][:2]
    win = shipped.fight(attacker, defender).win
    assert shipped.matchups(units=[attacker, defender]).win[attacker][defender] == win
    path = shipped.design.system.attack_path(shipped.design, attacker, defender)
    draft = Draft(shipped.design, type(shipped.book)(shipped.book.features))
    draft.look(search=f"{attacker}, {defender}")
    draft.enter(path, str(shipped[path] + 3))
    draft.answers.settle()
    duel = draft.answers.known()[attacker, defender, ()].value
    stronger = shipped.edit({path: shipped[path] + 3}).fight(attacker, defender).win
    # Under a script, the desk works its duels out together in floats.
    assert (duel.was, duel.now.win) == pytest.approx((win, stronger), abs=1e-12)
    assert draft.rules
    assert not any(answer.fault for answer in draft.answers.known().values())


def test_results_draw_themselves(shipped, odds):
    for result in (odds, shipped.roster(), shipped.rulebook(), shipped.cards(shipped.units[2])):
        assert "None" not in repr(result)
        assert result._repr_html_().count("<div") == result._repr_html_().count("</div")
        assert len(result.table())
        json.dumps(result.as_json())


def test_a_game_and_its_results_pickle(system, shipped, odds):
    unit, few = odds.fight.attackers[0].unit, list(shipped.units[2:4])
    path = attack_of(odds)
    edited = shipped.edit({path: shipped[path] + 1})
    duel = shipped.fight(CASES[system][2], CASES[system][2])
    claim = next(name for name, one in shipped.book.claims.items() if one.value and one.limits)
    results = [
        odds,
        duel.formula(),
        duel.needed("60%"),
        edited.roster(),
        edited.rulebook(),
        edited.cards(unit),
        edited.matchups(units=few),
        edited.tornado(claim),
        edited.sweep(f"{path} + 1", {path: "2..3"}),
    ]
    if system == "written":
        weaker = shipped.edit({"raider.attack": 4})
        results += [
            edited.check(),
            shipped.diff(weaker),
            weaker.retune(vary="raider.attack"),
            weaker.margins(),
        ]
        results += [shipped.metagame(), shipped.counters(), shipped.summary()]
        results += [shipped.doubts(), shipped.best_buy(20, unit), shipped.worth(unit, unit, unit)]
    for result in results:
        shown = repr(result)  # Whatever drawing it caches must pickle too.
        copy = pickle.loads(pickle.dumps(result))
        assert (repr(copy), copy.as_json()) == (shown, result.as_json())
    copy = pickle.loads(pickle.dumps(edited))
    assert copy.fingerprint() == edited.fingerprint()
    assert copy.edit({path: shipped[path]}).fight(*CASES[system][1]).win == odds.win


def test_an_export_reads_back_unchanged(shipped, tmp_path):
    assert shipped.import_table(shipped.export(tmp_path / "units.csv")).changed == []


@pytest.mark.parametrize("name", ["stack", "d20"])
def test_the_showcase_change_is_seen_and_repaired(name):
    game = load(CASES[name][0])
    draft = game.variant(game.showcase)
    changes = game.diff(draft)
    assert game.check().passed
    assert changes.broken
    assert changes.matchups
    repair = draft.retune(alternatives=0)
    assert repair.status == "minimal"
    assert repair.game.check().passed
