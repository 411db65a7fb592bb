"""A game from a designer's own table shows only their stats and rules."""

import re

import balance

UNITS = "Name,Cost,Attack,Defence,HP,Domain\nSpear,10,2,4,5,land\nHorse,20,5,2,5,land\n"
NOT_THEIRS = (
    r"(?i)\b(?:sea|air|land) attack|flak|siege|submerge|ambush|aircraft|altitude|suppress|tier"
)


def test_nothing_of_every_last_city_shows(workspace):
    game = balance.import_game(UNITS, "mine").game.edit({"spear.attack": 3})
    assert (game["spear.atkLand"], game["spear.atkSea"], game["spear.attack"]) == (3, 3, 3)
    for result in (game.roster(), game.rulebook(), game.cards(), game.matchups()):
        assert not re.findall(NOT_THEIRS, repr(result))
    assert "Spear, attack 3" in repr(game.fight("spear", "horse"))


def test_a_stat_or_rule_shows_once_the_game_uses_it(workspace):
    game = balance.import_game(UNITS + "Sloop,30,4,4,6,sea\n", "mine").game
    assert not re.findall(NOT_THEIRS, repr(game.roster()))
    game = game.edit({"sloop.atkSea": 6, "sloop.flak": 1, "sloop.flags": ["submerged"]})
    assert {"Sea attack", "Flak"} <= set(re.findall(NOT_THEIRS, repr(game.roster())))
    assert "combat.submerged" in repr(game.rulebook())
