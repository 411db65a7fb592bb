"""Re-tuning the shipped game: explanations, limits, conflicts, stopping and saving."""

import json
from fractions import Fraction

import pytest

import balance
from balance.claims.reprint import like

SEA = ["destroyer", "submarine"]
HUNT = """
[fight.hunt]
attackers = "destroyer"
defenders = "submarine"
[claim.odds]
value = "hunt.win"
quoted = "83%"
[claim.close]
value = "hunt.win"
at_most = "85%"
"""


def broken(game):
    check = game.check()
    failing = [one.id for one in check.claims if one.verdict == "fails" and one.kind != "figure"]
    return {*failing, *(problem.id for problem in check.problems)}


@pytest.fixture(scope="module")
def draft(game):
    return game.variant("double-damage")


@pytest.fixture(scope="module")
def repair(draft):
    return draft.retune()


@pytest.fixture
def hunt(workspace):
    workspace.only_claims(HUNT)
    return balance.load().variant("squared")


def test_a_repair_passes_the_whole_check_and_leaves_the_draft_alone(draft, repair):
    assert (repair.status, repair.verified) == ("minimal", "exact")
    assert repair.game.check().passed
    assert {need.id for need in repair.broken} == broken(draft) != set()
    assert draft.book.claims["assault-odds"].quoted == "7.7%"
    assert repair.game.book.claims["assault-odds"].quoted != "7.7%"


def test_each_edit_is_needed_for_exactly_the_reasons_given(draft, repair):
    for edit in repair.edits:
        assert edit.before <= 2 * edit.after <= 4 * edit.before
        without = draft.edit(repair.changes | {edit.path: edit.before})
        reasons = {need.id for need in (*edit.mends, *edit.keeps)}
        assert reasons
        assert {name for name in reasons if not name.startswith("order:")} == broken(without)


def test_alternatives_are_whole_repairs_that_differ(repair):
    assert len(repair.alternatives) >= 1
    seen = [set(repair.changes)]
    for other in repair.alternatives:
        assert other.game.check().passed
        assert (other.status, other.cost >= repair.cost) == ("best_found", True)
        assert all(earlier - set(other.changes) for earlier in seen)
        seen.append(set(other.changes))


def test_the_same_input_gives_the_same_answer(draft, repair):
    assert draft.retune().as_json() == repair.as_json()


def test_a_sound_game_needs_no_edit(game):
    repair = game.retune()
    assert (repair.status, repair.edits, repair.alternatives) == ("minimal", (), ())


def test_a_broken_law_is_repaired(workspace):
    workspace.only_claims("")
    assert balance.load().edit({"carrier.worksCost": 600}).retune().changes == {
        "carrier.worksCost": 528
    }


def test_locks_and_vary_choose_what_moves(hunt):
    assert all(path.startswith("submarine.") for path in hunt.retune(lock="Destroyer").changes)
    repair = hunt.retune(vary="combat.*")
    (path,) = repair.changes
    assert path in ("combat.submerged", "combat.high")
    assert repair.game.fight(*SEA).win <= Fraction(85, 100)
    assert hunt.edit({path: repair.changes[path] + 1}).fight(*SEA).win > Fraction(85, 100)


@pytest.mark.parametrize(
    ("claims", "options", "conflict", "obstacle"),
    [
        (
            {"a": ("scout.def", "above = 2")},
            {"lock": "scout.def"},
            ["a"],
            "2 to 3, but it is locked",
        ),
        ({"a": ("scout.def", "above = 4")}, {}, ["a"], "factor limits it to between 1 and 4"),
        ({"a": ("scout.flak", "above = 0")}, {}, ["a"], "zero stays zero"),
        ({"a": ("scout.def", "above = 2")}, {"vary": "*.hits"}, ["a"], "not among the paths"),
        ({"a": ("armour.def - heavy_armour.def", "above = 0")}, {}, ["a"], "keep their order"),
        (
            {
                "a": ("scout.def", "above = 2"),
                "b": ("scout.hits", "below = 3"),
                "c": ("scout.def", "below = 3"),
            },
            {},
            ["a", "c"],
            "No lock or limit is to blame",
        ),
    ],
)
def test_no_repair_names_the_claims_and_the_obstacle(
    workspace, claims, options, conflict, obstacle
):
    workspace.only_claims(
        "".join(f'[claim.{k}]\nvalue = "{v}"\n{t}\n' for k, (v, t) in claims.items())
    )
    repair = balance.load().retune(**options)
    assert (repair.status, list(repair.conflict), repair.edits) == ("impossible", conflict, ())
    assert obstacle in repr(repair)
    with pytest.raises(balance.NoAnswer):
        _ = repair.game


def test_an_interrupt_returns_the_best_so_far_with_a_true_bound(draft, repair):
    def interrupt(text):
        if text.startswith("Round 2"):
            raise KeyboardInterrupt

    early = draft.retune(progress=interrupt)
    assert (early.status, early.stopped) == ("best_found", "interrupted")
    assert 0 < early.bound <= repair.cost <= early.cost
    assert early.game.check().passed


def test_the_time_limit_never_claims_a_proof(hunt):
    early = hunt.retune(time_limit=1e-9)
    assert (early.status, early.stopped, early.bound) == ("best_found", "time limit", 0)
    assert early.game.check().passed


def test_the_command_saves_a_variant_that_passes(workspace, cli):
    before = {path: path.read_bytes() for path in workspace.root.rglob("*.*")}
    result = cli("retune", "--variant", "squared", "--alternatives", 0, "--save", "fixed", "--json")
    told = json.loads(result.stdout)
    assert (result.exit_code, told["status"], told["conflict"]) == (0, "minimal", [])
    mended = balance.load().variant("fixed")
    assert all(mended[edit["path"]] == edit["to"] != edit["from"] for edit in told["edits"])
    assert "A^2" in mended["combat.share"]
    assert cli("check", "--variant", "fixed").exit_code == 0
    assert all(path.read_bytes() == content for path, content in before.items())
    assert cli("retune", "--variant", "squared", "--save", "fixed").exit_code == 2


def test_the_command_exits_1_and_saves_nothing_without_a_repair(hunt, workspace, cli):
    result = cli("retune", "--variant", "squared", "--lock", "*", "--save", "no", "--json")
    assert (result.exit_code, json.loads(result.stdout)["conflict"]) == (1, ["close"])
    assert not list(workspace.root.rglob("no.toml"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--lock", "infantary.*"], "lock: no path"),
        (["--vary", "combat.share"], "not a number"),
        (["--factor", "1"], "factor: 1.0 is out of range"),
        (["--time-limit", "0"], "time limit"),
    ],
)
def test_bad_options(cli, words, message):
    result = cli("retune", *words)
    assert (result.exit_code, message in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("printed", "value", "now"),
    [
        ("1.93", Fraction(2876, 1000), "2.88"),
        ("49.2 %", Fraction(1, 4), "25.0 %"),
        ("7.7%", Fraction(1, 10**5), "0.001%"),
        ("83%", 1, "100%"),
        ("4", Fraction(-7, 2), "-4"),
    ],
)
def test_a_figure_is_reprinted_in_its_own_format(printed, value, now):
    assert like(printed, value) == now
