"""A variant may add what a script reads: a stat, a flag, a table, an entry or a state variable."""

from fractions import Fraction

import pytest

import balance
from balance.combat.tunable import scale_of, tunable
from written_games import starter

ADDITIONS = """\
infantry.veterancy = 2
infantry.tough = true
infantry.aim = 0.75

[stats]
veterancy = { says = "veterancy" }
tough = { says = "tough", kind = "flag" }
aim = { says = "aim", kind = "percent", default = 0.5 }

[tables.bonus]
armour = { foot = 1.5, default = 1 }

[combat.state]
shaken = false
"""


def test_a_hit_race_gains_them_all_and_saves_them(workspace):
    flags = 'armour.flags = ["capture", "antiTank"]\nflags.antiTank.says = "Good against tanks"\n'
    workspace.variant("more", f'{flags}combat.damage = "1 + veterancy"\n{ADDITIONS}')
    plain = balance.load()
    game = plain.variant("more").edit({"scout.aim": "12.5%", "tables.bonus.armour.tracked": "2"})
    assert game.fight("infantry", "scout").win > plain.fight("infantry", "scout").win
    assert "stats.veterancy.says" in repr(plain.diff(game))
    text = game.save("kept").read_text(encoding="utf-8")
    assert "scout.veterancy" not in text
    again = plain.variant("kept")
    assert again.design.values == game.design.values
    paths = ("scout.aim", "armour.aim", "scout.tough", "tables.bonus.armour.tracked")
    assert [again[path] for path in paths] == [0.125, 0.5, False, 2]
    assert "antiTank" in again["armour.flags"]


def test_a_written_game_gains_them_all_and_saves_them(workspace):
    plain = balance.import_game(None, "mine", rule="damage-minus-armour").game
    rule = (
        "if not attacker.spent and chance(attacker.aim):\n"
        "    defender.hp -= bonus[attacker.id] * combat.luck + conditions.fog.extra\n"
        "attacker.spent = True\n"
    )
    game = plain.edit(
        {
            "combat.round": rule,
            "combat.luck": 2,
            "combat.state.spent": False,
            "conditions.fog.says": "It is foggy",
            "conditions.fog.extra": 4,
            "tables.bonus.raider": 3,
            "stats.aim.says": "aim",
            "stats.aim.kind": "percent",
            "raider.aim": "70%",
        }
    )
    game.save("kept")
    odds = balance.load("mine").variant("kept").fight("raider", "militia")
    assert (odds.win, odds.undecided) == (Fraction(7, 10), Fraction(3, 10))
    assert {"raider.aim", "tables.bonus.raider", "combat.luck"} <= set(odds.basis.edited)
    assert {"raider.aim", "tables.bonus.raider"} <= set(tunable(game.design))
    assert "raider.attack" not in tunable(game.design)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"tables.daylight.lawfull.day": 1}, 'Did you mean "lawful"'),
        ({"tables.dayligth.lawful.day": 1}, 'Did you mean "daylight"'),
        ({"tables.daylight.lawful": 1}, "it is a table, not a value"),
        ({"tables.daylight.lawful.day.noon": 1}, "is a value, not a table"),
        ({"combat.roudns": 3}, 'Did you mean "combat.rounds"'),
        ({"combat.state.slowd": True}, 'Did you mean "slowed"'),
        ({"combat.state.rage": 0.5}, "cannot be a starting value"),
        ({"pikeman.speed": 3}, "stats.speed.says"),
        ({"pikeman.hit_on_flat": "120%"}, "too high"),
        ({"pikeman.edge": Fraction(1, 3)}, "1/3 cannot be written as a decimal"),
        ({"stats.hp.says": "hp"}, "every unit has that field"),
        ({"stats.a.says": "a", "stats.a.kind": "dice", "pikeman.a": "2x6"}, "is not dice"),
        ({"flags.big.says": "big"}, "no list of flags"),
        ({"combat.round": "defender.hp -= attacker.speed"}, 'line 1: no stat "speed"'),
    ],
)
def test_a_slip_adds_nothing(changes, message):
    with pytest.raises(balance.BadInput, match=message):
        starter("strikes").edit(changes)


def test_each_number_has_the_step_and_range_of_its_column_or_table():
    design = starter("strikes").design

    def scale(path):
        found = scale_of(design, path)
        return found.value(1), found.start, found.least, found.most

    assert scale("pikeman.hit_on_flat") == (0.01, 60, 0, 100)
    assert scale("lancer.point") == (0.01, -20, -100, 100)
    assert scale("tables.daylight.lawful.night") == (0.01, -25, None, None)
    assert scale("pikeman.damage")[:3] == (1, 6, 0)
    design = design.edit({"stats.hit_on_flat.step": 0.1, "reaver.hit_on_flat": 0.65})
    assert scale("pikeman.hit_on_flat") == (0.1, 6, 0, 10)
    assert scale("reaver.hit_on_flat") == (0.05, 13, 0, 20)
