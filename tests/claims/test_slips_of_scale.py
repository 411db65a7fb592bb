"""Limits and formulas that cannot mean what their writer meant, and claims that are all ours."""

import pytest

import balance

FIGHT = '[fight.f]\nattackers = "infantry"\ndefenders = "scout"\n'


def warnings(workspace, value, test):
    workspace.only_claims(f'{FIGHT}[claim.c]\nvalue = "{value}"\n{test}\n')
    return [one.message for one in balance.load().check("c").warnings]


@pytest.mark.parametrize(
    ("value", "test", "words"),
    [
        ("f.win", "at_most = 60", 'write "60%"'),
        ("f.win", "at_least = 60", 'write "60%"'),
        ("1 - duel(scout, infantry)", 'between = ["40%", 60]', 'write "60%"'),
        ("f.loss", 'quoted = "7.7"', 'write "7.7%"'),
        ("abs(f.win - 50%)", "below = 2", 'write "2%"'),
        ("max(duel(u, scout) for u in units)", 'at_most = "100%"', "nothing could break it"),
        ("f.attacker_hits_lost", "at_least = 0", "nothing could break it"),
        ("scout.def", "above = -1", "outside that"),
        ("f.share", 'above = "60%"', "per mille"),
        ("f.win", 'at_least = "f.win"', "with itself"),
    ],
)
def test_a_slip_gives_a_warning(workspace, value, test, words):
    (message,) = warnings(workspace, value, test)
    assert words in message


@pytest.mark.parametrize(
    ("value", "test"),
    [
        ("f.win", 'between = ["90%", "100%"]'),
        ("100 * f.win", "at_most = 60"),
        ("f.win", "above = 0"),
        ("f.win - f.loss", 'at_least = "-20%"'),
        ("f.swing", "at_least = 0"),
    ],
)
def test_a_sound_limit_gives_none(workspace, value, test):
    assert warnings(workspace, value, test) == []


@pytest.mark.parametrize("name", ["ceilings-rise", "fighter-radius", "fighter-stops-missile"])
def test_our_values_against_our_threshold_are_unchecked(game, name):
    assert game.check(name)[name].verdict == "unchecked"


def test_such_a_claim_is_checked_once_the_designer_sets_a_value(game):
    def verdict(ceiling):
        return game.edit({"ladder.arsenal.ceiling": ceiling}).check(name)[name].verdict

    name, ceiling = "ceilings-rise", game["ladder.arsenal.ceiling"]
    assert (verdict(ceiling - 1), verdict(2 * ceiling)) == ("holds", "fails")


@pytest.mark.parametrize(
    ("share", "words"),
    [
        ("A / (A + D)", "clamped to 5%. Multiply it by 1000?"),
        ("100 * A / (A + D)", "Multiply it by 10?"),
        ("1000 + A / D", "clamped to 95%."),
    ],
)
def test_a_share_on_the_wrong_scale_gives_a_warning(game, share, words):
    slipped = game.edit({"combat.share": share})
    (warning,) = slipped.fight("infantry", "scout").as_json()["warnings"]
    assert warning.endswith(words)
    assert warning in [one.message for one in slipped.check("assault-odds").warnings]
    assert game.fight("infantry", "scout").as_json()["warnings"] == []
