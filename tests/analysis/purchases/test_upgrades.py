"""What variants do to worths, against `worth` asked of each game in turn."""

import json

import pytest

import balance
from balance import BadInput

VARIANTS = {
    "big-guns": "[artillery]\nattackRolls = 2",
    "cheap-ships": "[destroyer]\ncost = 1",
    "drill": "[infantry]\nhits = 2",
}


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "rules/another-world/variants"
    folder.mkdir(parents=True)
    for name, text in VARIANTS.items():
        (folder / f"{name}.toml").write_text(text, encoding="utf-8")
    return balance.load("another-world")


def test_each_changed_unit_has_its_worth_before_and_after(game):
    found = game.upgrades("3 infantry", *VARIANTS)
    (change,) = found.changes
    assert (change.variant, change.unit) == ("big-guns", "artillery")
    for seen, asked in ((change.before, game), (change.after, game.variant("big-guns"))):
        attacking, defending = asked.worth("artillery", "3 infantry").additions
        assert (seen.attacking, seen.defending) == (attacking.gain, defending.gain)
    assert change.after.attacking.worth > change.before.attacking.worth
    assert (found.idle, found.unsteady) == (["cheap-ships"], ("drill",))
    assert all(word in repr(found) for word in ("big-guns", "→", "the measure itself: drill"))


def test_the_command_needs_variants_that_exist(game, cli):
    words = "upgrades", "--game", "another-world", "2 infantry", "big-guns", "--json"
    (change,) = json.loads(cli(*words).stdout)["upgrades"]
    assert change["before"]["price"] == change["after"]["price"] == game["artillery.cost"]
    with pytest.raises(BadInput, match="none to measure"):
        game.upgrades("2 infantry")
    with pytest.raises(BadInput, match="big-guns"):
        game.upgrades("2 infantry", "big-gun")
