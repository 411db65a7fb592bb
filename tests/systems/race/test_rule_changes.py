"""Changes of rule that a designer tries first, and what the workbench says of them."""

from fractions import Fraction
from pathlib import Path

import pytest
import sympy
from race_game import at_share, proving
from race_script_simulator import FIRST_STRIKE, PLAIN

import balance
from balance.combat.tunable import tunable

WOUNDED = "floor(1000 * A * attacker.hp / (A * attacker.hp + D * defender.hp))"
BOTH_FIRE = "if chance(share / 1000): defender.hp -= deals\n" + FIRST_STRIKE


@pytest.fixture(scope="module")
def game():
    return balance.load()


def near(figure):
    return pytest.approx(figure, abs=5e-7)


def test_both_fire_at_once(game):
    odds = game.variant("simultaneous-fire").fight("infantry", "infantry")
    assert (odds.win, odds.both_destroyed, odds.method) == (near(0.258231), near(0.076081), "exact")


def test_the_wounded_fight_weaker(game):
    wounded = game.variant("wounded-weaker")
    assert wounded.fight("infantry", "infantry").win == near(0.364929)
    assert wounded.fight("infantry@3", "infantry").win == near(0.021088)
    raid = wounded.fight("bomber", "destroyer")
    assert (raid.defender.hits_lost, raid.attacker.hits_lost) == (near(1.219652), near(2.549348))


def test_the_defender_fires_first(game):
    assert game.fight("infantry", "infantry").win == near(0.351528)
    assert game.variant("defender-first").fight("infantry", "infantry").win == near(0.294493)


def test_the_attacker_breaks_off_at_half(game):
    wary = game.variant("break-off-at-half")
    odds = wary.fight("infantry", "infantry")
    assert (odds.win, odds.undecided) == (near(0.082955), 1 - odds.win)
    assert wary.fight("2 infantry", "2 infantry").win == near(0.026817)
    assert wary.fight("2 infantry", "2 infantry", turns=2).win == near(0.043809)


@pytest.mark.parametrize(
    ("variant", "shot_down"),
    [
        ("simultaneous-fire", 0),
        ("wounded-weaker", 0),
        ("break-off-at-half", 0),
        # Flak, the free shot and all three rounds must hit.
        ("defender-first", Fraction(666, 1000) * Fraction(412, 1000) ** 4),
    ],
)
def test_only_a_free_shot_can_cut_short_the_run_of_a_bomber_on_five_hits(game, variant, shot_down):
    assert game.variant(variant).fight("bomber@5", "destroyer").loss == shot_down


def test_a_wounded_striker_fights_weaker_against_works_and_a_fresh_one_does_not(game):
    def hits(one, **terms):
        return one.strike("bomber", **terms).as_json()["mean_hits"]

    wounded, guns = game.variant("wounded-weaker"), {"garrison": "air_defence_battery"}
    assert hits(wounded) == hits(game)
    assert hits(wounded, **guns) < hits(game, **guns)


def test_a_counter_without_a_bound_has_the_odds_of_one_that_is_held_down(game):
    script = "{}\nif attacker.rage > 2 and chance(10%): defender.hp -= 1\n" + BOTH_FIRE
    free, held = (
        game.edit({"combat.state.rage": 0, "combat.round": script.format(line)})
        for line in ("attacker.rage += 1", "attacker.rage = min(3, attacker.rage + 1)")
    )
    odds, win = free.fight("infantry", "scout"), held.fight("infantry", "scout").win
    assert (odds.method, odds.win) == ("float", pytest.approx(win, abs=1e-12))
    table = free.matchups(units="infantry, scout")
    assert table.win["infantry"]["scout"] == pytest.approx(win, abs=1e-12)


def test_a_change_can_add_a_stat_and_a_flag_for_its_script():
    rule = """
bonus = 100 * attacker.veterancy + (bonuses.antiTank if "antiTank" in attacker.flags else 0)
if chance((share + bonus) / 1000):
    defender.hp -= deals
else:
    attacker.hp -= takes
"""
    game = proving(
        at_share(300)
        | {"stats.veterancy.says": "Battles survived", "red.veterancy": 2, "combat.round": rule}
        | {"flags.antiTank.says": "Carries rockets", "tables.bonuses.antiTank": 400}
        | {"digger.flags": ["antiTank"]}
    )
    for unit, share in {"blue": 300, "red": 500, "digger": 700}.items():
        assert game.fight(unit, "blue").win == proving(at_share(share)).fight(unit, "blue").win
    reads = set(game.fight("red", "blue").basis.reads)
    assert {"red.veterancy", "combat.round"} <= reads
    assert not {"blue.veterancy", "tables.bonuses.antiTank"} & reads
    assert {"red.veterancy", "tables.bonuses.antiTank"} <= set(tunable(game.design))


def test_the_manuals_variant_adds_veterancy_and_rockets(workspace):
    manual = Path(__file__).parents[3] / "docs/reference/hit-race.md"
    variant = manual.read_text(encoding="utf-8").split("```toml\n")[1].split("```")[0]
    Path("rules/every-last-city/variants/veterans.toml").write_text(variant, encoding="utf-8")
    game = balance.load()
    share = game.edit({"combat.share": "floor(1000 * A / (A + D)) + 100"})
    rockets = share.edit({"combat.damage": "2 if target.class == 'armour' else 1"})
    for target in ("infantry", "armour"):
        win = game.variant("veterans").fight("infantry", target).win
        assert win == rockets.fight("infantry", target).win


def test_a_formula_sees_state_variables():
    game = proving(
        at_share(0)
        | {"combat.state.aimed": False, "combat.share": "1000 if attacker.aimed else 0"}
        | {"combat.round": PLAIN + "attacker.aimed = True"}
    )
    assert dict(game.fight("red", "blue").endings) == {((1,), (0,), ()): 1}


@pytest.mark.parametrize(
    ("path", "text", "advice"),
    [
        ("combat.share", "attacker.hitsRemaining", 'Did you mean "attacker.hp"'),
        ("combat.share", "100 * hp", 'Did you mean "attacker.hp"'),
        ("combat.damage", "hitsRemaining", 'Did you mean "hp"'),
        ("combat.damage", "target.hits_remaining", 'Did you mean "target.hp"'),
        ("combat.round", "x = 1\ndefender.hp -= deal", r'line 2.*Did you mean "deals"'),
        ("combat.round", "defender.hp -= turn", 'line 1: no name "turn"'),
        ("combat.opening", "defenders[0].hp -= 1", 'line 1: no name "defenders"'),
        ("combat.state.flak", 0, 'already have "flak"'),
    ],
)
def test_a_name_that_the_race_lacks_is_refused_with_advice(path, text, advice):
    with pytest.raises(balance.BadInput, match=advice):
        proving({path: text})


def test_a_fault_at_some_hits_names_them():
    with pytest.raises(balance.BadInput, match=r"red on 1 hp, blue on 2 hp.*divides by zero"):
        proving({"combat.share": "500 / (attacker.hp - 1)"}).fight("red", "blue")


def test_reading_hits_gets_a_note_unless_hp_is_read_too():
    def notes(share):
        return " ".join(proving({"combat.share": share}).fight("red", "blue").as_json()["warnings"])

    assert "attacker.hits, which is the full figure" in notes(WOUNDED.replace(".hp", ".hits"))
    assert not notes("500 * attacker.hp / attacker.hits")


def test_the_formula_is_in_the_chances_that_the_script_draws_on():
    odds = proving({"combat.round": BOTH_FIRE}).fight("red@1", "blue@1")
    p, q = sympy.symbols("p q")
    assert sympy.simplify(odds.symbolic() - p * (1 - q) / (p + q - p * q)) == 0
    with pytest.raises(balance.NoAnswer, match="Use the formula in shares"):
        odds.formula("general")


@pytest.mark.parametrize("rule", [{"combat.share": WOUNDED}, {"combat.opening": FIRST_STRIKE}])
def test_the_formula_at_todays_chances_is_the_win(rule):
    odds = proving(rule).fight("wasp", "archer")
    formula = odds.formula()
    today = {sympy.Symbol(one.name): sympy.Rational(one.value) for one in formula.letters}
    assert Fraction(str(formula.expression.xreplace(today))) == odds.win > 0


def test_a_target_is_reached_through_the_script():
    game = proving({"combat.round": BOTH_FIRE})
    needed = game.fight("red", "digger").needed("60%").attack.needed
    wins = [game.edit({"red.atkLand": n}).fight("red", "digger").win for n in (needed - 1, needed)]
    assert wins[0] < Fraction(3, 5) <= wins[1]


def lines(odds):
    return [f"{stage.title}: {step.says}" for stage in odds.working for step in stage.steps]


def test_the_working_shows_a_round_line_by_line_and_one_fight():
    shown = lines(proving({"combat.round": BOTH_FIRE}).fight("red", "blue"))
    assert any("Round 1, line by line: Line 1" in one and "True 60%" in one for one in shown)
    assert any(one.startswith("One fight, blow by blow") for one in shown)


def test_the_working_starts_from_the_hits_given():
    odds = proving({"combat.share": WOUNDED}).fight("red@1", "blue")
    shares = [s.value for stage in odds.working for s in stage.steps if s.says.startswith("share")]
    assert shares == [1000 * 3 // (3 + 4), 1000 * 3 // (3 + 2)]
