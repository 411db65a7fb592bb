import json
import re
from itertools import permutations
from math import sqrt

import pytest

import balance
from balance.analysis.retune.keep import fitting
from balance.analysis.retune.keep.plans import single_effort

SHEET = """\
Name,Cost,Hits,Attack,Defence
Levy,30,3,2,3
Pike,50,6,4,8
Bow,60,4,9,2
Horse,90,8,12,5
Guard,120,10,7,14
Gun,140,5,20,3
"""
WRITTEN = """\
Name,Hits,Attack,Armour,Kind
Militia,15,7,0,foot
Raider,12,11,1,horse
Guard,13,8,4,foot
Knight,14,9,3,horse
"""
SQUARED = "floor(1000 * A^2 / (A^2 + D^2))"


@pytest.fixture
def sheet(workspace):
    """Loads a small game with the claims given, and by default with none."""
    (workspace / "units.csv").write_text(SHEET, encoding="utf-8")
    balance.import_game("units.csv", "small")

    def load(claims=""):
        (workspace / "data/small/claims.toml").write_text(f"format = 1\n{claims}", encoding="utf-8")
        return balance.load("small")

    return load


def exact_drift(old, new, when=()):
    """From the exact tables of matchups, which share nothing with the search."""
    before, after = (game.matchups(when=when).win for game in (old, new))
    changes = [float(after[a][d] - win) for a in before for d, win in before[a].items() if win]
    return 100 * sqrt(sum(change**2 for change in changes) / len(changes))


def sentences(repair):
    return [move.sentence for move in repair.moves]


@pytest.mark.slow
def test_double_damage_is_undone_by_doubling_hits_and_what_is_counted_in_them(workspace, cli):
    words = ("--variant", "double-damage", "--alternatives", 0, "--save", "kept", "--json")
    answer = json.loads(cli("retune", "--keep", "matchups", *words).stdout)
    game = balance.load("every-last-city")
    kept = game.variant("kept")
    assert answer["status"] == "best_found"
    assert answer["drift"]["unrepaired"] > 19
    assert answer["drift"]["repaired"] < 0.1
    assert [move["kind"] for move in answer["moves"]] == ["column", "limit", "limit", "single"]
    assert answer["moves"][0]["sentence"] == "Double every unit's hits."
    assert answer["moves"][3]["mends"] == ["fighter-is-feeble-on-troops"]
    for path in ("infantry.hits", "repair.city", "carrier.repairEmbarked"):
        assert kept[path] == 2 * game[path]
    ceiling = "ladder.arsenal.ceiling"
    assert kept[ceiling] / game[ceiling] == pytest.approx(sqrt(2), abs=0.05)
    assert kept["combat.damage"] == "2"
    assert kept.check().passed
    assert exact_drift(game, kept) < 0.1


@pytest.mark.parametrize(
    ("change", "share_left"),
    [
        ({"combat.share": "floor(1000 * A^3 / (A^3 + D^3))"}, 0.25),
        ({"combat.share": "floor(1000 * 2 * A / (2 * A + D))"}, 0.01),
        ({"combat.damage": "3"}, 0.01),
    ],
)
def test_a_sheet_with_no_claims_plays_as_before_under_other_formulas(sheet, change, share_left):
    game = sheet()
    changed = game.edit(change)
    repair = changed.retune(keep="matchups", alternatives=0)
    assert exact_drift(game, repair.game) <= share_left * exact_drift(game, changed)
    assert repair.drift.repaired == pytest.approx(exact_drift(game, repair.game), abs=1e-6)
    assert len(repair.moves) <= 12
    assert all(repair.game[path] == value for path, value in change.items())


def test_the_same_input_gives_the_same_trade_and_units_keep_their_ranks(sheet):
    game = sheet()
    first, again = (game.edit({"combat.share": SQUARED}).retune(keep="matchups") for _ in "12")
    assert first.as_json() == again.as_json()
    assert "square root" in sentences(first)[0]
    assert exact_drift(game, first.game) < first.drift.unrepaired / 5
    for one, other in permutations((f"{unit}.def" for unit in game.units), 2):
        assert game[one] >= game[other] or first.game[one] <= first.game[other]
    assert first.alternatives
    for other in first.alternatives:
        assert len(other.moves) < len(first.moves) or other.drift.repaired < first.drift.repaired
    assert "From fewest edits to most faithful" in repr(first)


def test_a_weaker_city_is_not_undone_and_its_fights_are_named(sheet):
    changed = sheet().edit({"conditions.city.defence": 1000})
    repair = changed.retune(keep="matchups", alternatives=0)
    assert not any(path.endswith(".defence") for path in repair.changes)
    assert repair.must_differ
    assert all("city" in one.of.fight.when for one in repair.must_differ)
    assert "Nearly all are under city." in repr(repair)


def test_a_relationship_that_blocks_a_far_better_repair_is_named(sheet):
    claim = '[claim.frail]\nvalue = "horse.hits"\nat_most = 8\nthreshold = "assumed"'
    repair = sheet(claim).edit({"combat.damage": "2"}).retune(keep="matchups", alternatives=0)
    [blocker] = repair.blockers
    assert repair.game["horse.hits"] <= 8
    assert (blocker.need.id, blocker.threshold) == ("frail", "assumed")
    assert blocker.drift == pytest.approx(0, abs=1e-6)
    assert blocker.costs == pytest.approx(repair.drift.repaired, abs=1e-6)


def test_a_claim_is_met_with_room(sheet):
    game = sheet('[claim.holds]\nvalue = "duel(horse, pike)"\nat_most = "60%"')
    repair = game.edit({"bow.worksCost": 61}).retune(keep="matchups", alternatives=0)
    assert game.fight("horse", "pike").win > 0.6
    assert repair.game.fight("horse", "pike").win <= 0.58


def test_a_tight_claim_that_the_change_did_not_break_is_left_alone(sheet):
    game = sheet('[claim.holds]\nvalue = "duel(horse, pike)"\nat_least = "61.5%"')
    tight = game.edit({"horse.atkLand": 7})
    assert 0.615 < tight.fight("horse", "pike").win < 0.62
    assert not tight.retune(keep="matchups", vary="pike.def", alternatives=0).moves


def test_locks_and_the_designers_own_values_stay(sheet):
    changed = sheet().edit({"combat.damage": "2", "gun.hits": 9})
    repair = changed.retune(keep="matchups", vary="*.hits", lock="levy", alternatives=0)
    assert set(repair.changes) == {"pike.hits", "bow.hits", "horse.hits", "guard.hits"}
    assert "except Levy's hits and Gun's hits" in sentences(repair)[0]


def test_claims_that_cannot_hold_are_named_as_for_a_least_change(sheet):
    game = sheet('[claim.giant]\nvalue = "levy.hits"\nat_least = 100')
    repair = game.edit({"combat.damage": "2"}).retune(keep="matchups", alternatives=0)
    assert repair.conflict == ("giant",)


def test_an_interrupt_gives_the_best_repair_so_far(sheet):
    asked = []

    def progress(text):
        asked.append(text)
        if "whole columns" in text and sum("whole columns" in one for one in asked) == 2:
            raise KeyboardInterrupt

    repair = sheet().edit({"combat.share": SQUARED}).retune(keep="matchups", progress=progress)
    assert repair.stopped == "interrupted"
    assert repair.drift.repaired < repair.drift.unrepaired


def test_with_no_change_it_says_how_to_make_one(workspace, cli):
    ran = cli("retune", "--keep", "matchups")
    assert ran.exit_code == 2
    assert "--variant my-change" in " ".join(ran.stderr.split())
    with pytest.raises(balance.BadInput, match="matchups"):
        balance.load("every-last-city").retune(keep="matchup")


@pytest.fixture
def written(workspace):
    """Imports four units with no price under a rule, and gives the game before and after."""

    def load(blow, new_blow, more="", claims=""):
        def script(text):
            sides = (("attacker", "defender"), ("defender", "attacker"))
            return "\n".join(f"if chance(70%): {b}.hp -= {text.format(a=a, b=b)}" for a, b in sides)

        (workspace / "units.csv").write_text(WRITTEN, encoding="utf-8")
        rule = f'[combat]\nround = """\n{script(blow)}\n"""\n{more}'
        (workspace / "rule.toml").write_text(rule, encoding="utf-8")
        balance.import_game("units.csv", "mine", rule="rule.toml")
        (workspace / "data/mine/claims.toml").write_text(f"format = 1\n{claims}", encoding="utf-8")
        game = balance.load("mine")
        return game, game.edit({"combat.round": script(new_blow)})

    return load


def test_a_written_rule_that_takes_damage_away_is_undone_by_an_offset(written):
    game, changed = written("{a}.attack - {b}.armour", "{a}.attack - 2 - {b}.armour")
    repair = changed.retune(keep="matchups", alternatives=0)
    assert sentences(repair) == ["Raise every unit's attack by 2."]
    assert exact_drift(game, changed) > 3
    assert exact_drift(game, repair.game) < 1e-6


def test_a_stat_that_the_new_rule_counts_in_other_units_moves_by_a_large_factor(written):
    game, changed = written("{a}.attack - {b}.armour", "{a}.attack - {b}.armour // 20")
    repair = changed.retune(keep="matchups", alternatives=0)
    assert sentences(repair)[0].startswith("Multiply every unit's armour by 20")
    assert exact_drift(game, repair.game) < 1e-6


def mean_hits_lost_in_a_round(game):
    duels = [game.fight(a, d, turns=1) for a in game.units for d in game.units]
    hits = sum(game[f"{unit}.hits"] for unit in game.units) * len(game.units)
    return float(sum(odds.defender.hits_lost for odds in duels) / hits)


def test_a_change_is_not_hidden_by_making_fights_much_longer(workspace):
    rows = "Imp,10,5,0,60%", "Orc,18,8,2,70%", "Elf,11,11,0,80%", "Ent,20,11,3,75%"
    sheet = "\n".join(("Unit,HP,Damage,Armor,Accuracy", *rows))
    (workspace / "units.csv").write_text(sheet, encoding="utf-8")
    game = balance.import_game("units.csv", "mine").game
    at_once = game["combat.round"].replace("if striker.hp > 0 and ", "if ")
    repair = game.edit({"combat.round": at_once}).retune(keep="matchups", alternatives=0)
    assert repair.drift.repaired < repair.drift.unrepaired
    assert 0.6 < mean_hits_lost_in_a_round(repair.game) / mean_hits_lost_in_a_round(game) < 0.87
    assert "Fights go slower" in repr(repair)


def test_where_duels_are_slow_the_smallest_are_fitted_and_all_are_reported(written, monkeypatch):
    for name, value in (("_SLOW_DUEL", 0), ("_MOST_FOR_ALL", 1), ("_FEW_FIGHTS", 12)):
        monkeypatch.setattr(fitting, name, value)
    game, changed = written("{a}.attack - {b}.armour", "{a}.attack - 2 - {b}.armour")
    repair = changed.retune(keep="matchups", alternatives=0)
    fitted = fitting.FittedFights(repair.gauge.reference, changed.design)
    assert (fitted.counted, len(repair.drift.fights)) == (12, 16)
    assert {"militia"} not in [set(row.units) for row in fitted.rows]
    assert exact_drift(game, repair.game) < 1e-6


def test_a_strength_with_a_fraction_moves_with_the_whole_ones(workspace):
    rows = "Name,Hits,Attack,Defence", "Levy,4,1,1", "Pikes,4,1.5,3", "Horse,4,3,1", "Gun,3,4,2"
    (workspace / "units.csv").write_text("\n".join(rows), encoding="utf-8")
    game = balance.import_game("units.csv", "mine", rule="attack-against-defence").game
    squared = re.sub(r"(er\.(attack|defence))\b", r"\1^2", game["combat.round"])
    changed = game.edit({"combat.round": squared})
    repair = changed.retune(keep="matchups", alternatives=0)
    assert any("every unit's attack and defence" in one for one in sentences(repair))
    assert exact_drift(game, repair.game) < exact_drift(game, changed) / 4


def test_a_tables_entries_move_as_a_column(written):
    blows = "{a}.attack + bonus[{a}.kind]", "{a}.attack + bonus[{a}.kind] // 2"
    game, changed = written(*blows, more="[tables.bonus]\nfoot = 1\nhorse = 5")
    repair = changed.retune(keep="matchups", alternatives=0, vary="tables.*")
    assert repair.changes == {"tables.bonus.foot": 2, "tables.bonus.horse": 10}
    assert exact_drift(game, repair.game) < 1e-6


def test_a_claim_that_nothing_restores_is_named_beside_the_rest_of_the_repair(written):
    claim = '[claim.giant]\nvalue = "militia.hits"\nat_least = 1000\nthreshold = "assumed"'
    _, changed = written("{a}.attack", "{a}.attack - 2", claims=claim)
    repair = changed.retune(keep="matchups", alternatives=0)
    assert sentences(repair) == ["Raise every unit's attack by 2."]
    assert [need.id for need in repair.unmended] == ["giant"]
    assert "cannot be saved" in " ".join(repr(repair).split())
    with pytest.raises(balance.NoAnswer, match="giant"):
        repair.game.save("kept")


def test_resistances_that_a_type_names_move_together(workspace):
    rows = ["Name,Hits,Attack,Type,Blade,Fire,Shock"]
    rows += ["Axe,14,8,blade,0,2,4", "Torch,12,9,fire,4,0,2", "Coil,13,7,shock,2,4,0"]
    (workspace / "units.csv").write_text("\n".join(rows), encoding="utf-8")
    blow = "if chance(60%): {b}.hp -= max(1, {a}.attack - {b}[{a}.type])\\n"
    script = blow.format(a="attacker", b="defender") + blow.format(a="defender", b="attacker")
    (workspace / "rule.toml").write_text(f'[combat]\nround = "{script}"', encoding="utf-8")
    game = balance.import_game("units.csv", "mine", rule="rule.toml").game
    doubled = game.edit(
        {"combat.round": game["combat.round"].replace("attack - ", "attack - 2 * ")}
    )
    repair = doubled.retune(keep="matchups", alternatives=0)
    assert sentences(repair)[0].startswith("Halve every unit's blade, fire and shock")
    assert exact_drift(game, repair.game) < 1e-6


def test_a_stack_game_on_larger_dice_gets_larger_strengths(workspace):
    rows = "Name,Cost,Attack,Defence\nFoot,3,1,2\nGun,4,2,2\nTank,6,3,3"
    (workspace / "units.csv").write_text(rows, encoding="utf-8")
    game = balance.import_game("units.csv", "stacks", system="stack").game
    repair = game.edit({"combat.sides": 12}).retune(keep="matchups", alternatives=0)
    assert sentences(repair) == ["Double every unit's attack and defense."]
    assert "armies of equal price" in repair.drift.says
    assert repair.game.fight("2 tank", "4 foot").win == game.fight("2 tank", "4 foot").win


def test_drift_can_be_measured_against_a_variant(sheet):
    game = sheet()
    game.edit({"combat.damage": "2"}).save("bloody")
    bloodier = game.edit({"combat.damage": "4"})
    repair = bloodier.retune(keep="matchups", against="bloody", alternatives=0)
    assert sentences(repair)[0] == "Double every unit's hits."
    assert exact_drift(game.variant("bloody"), repair.game) < 1e-6


def test_a_time_limit_still_ends_with_the_claims_mended(sheet):
    game = sheet('[claim.tough]\nvalue = "levy.hits"\nat_least = 4')
    repair = game.edit({"combat.share": SQUARED}).retune(keep="matchups", time_limit=1e-6)
    assert (repair.stopped, repair.changes) == ("time limit", {"levy.hits": 4})


def test_a_stated_value_is_dearer_to_move_than_an_assumed_one():
    design = balance.load("every-last-city").design
    stated, assumed = "conditions.city.defence", "conditions.fort.defence"
    assert design.values[stated] == design.values[assumed]
    assert single_effort(design, {}, stated, 1400) > single_effort(design, {}, assumed, 1400)
