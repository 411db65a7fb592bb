import os
from dataclasses import replace

import pytest

import balance
from balance.claims.reprint import reprinted, stale_figures
from balance.store import workspace as workspaces
from balance.store.variants import Variant


def files(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def described(game):
    design = game.design
    return (
        dict(design.values),
        design.rule_paths,
        {path: design.source(path).provenance for path in design.values},
        [verdict.as_json() for verdict in game.check().claims],
    )


def test_a_saved_game_loads_with_the_same_values_provenance_and_verdicts(workspace):
    workspace.variant(
        "marsh",
        """
        conditions.marsh = { says = "Bogged down", defence = 800 }
        conditions.fog = { says = "Half blind", attack = 900 }
        fight.assault.when = ["city", "marsh"]
        fight.ford = { attackers = "scout", defenders = "scout", when = ["fog"] }
        claim.ford = { value = "ford.win", between = [0.10, "90%"] }
        """,
    )
    edits = {"infantry.hits": 7, "scout.flags": "capture", "scout.name": 'A "b" # \\ é'}
    edits |= {"conditions.entrenched.needs": None, "conditions.rough.needs": "entrench"}
    edits |= {"conditions.rough.says": "The defender is on rough ground", "armour.def": 7}
    draft = balance.load().variant("v0.1").variant("marsh").edit(edits).edit({"armour.def": 6})
    draft = replace(draft, book=reprinted(draft.book, stale_figures(draft.check().claims)))
    file = draft.save("all")
    (file.parent / "marsh.toml").unlink()

    loaded = balance.load().variant("all")
    assert described(loaded) == described(draft)
    assert loaded.design.source("destroyer.worksCost").provenance == "stated"
    assert loaded.design.source("corvette.worksCost").most == 44
    assert 'was = "7.7%"' in file.read_text(encoding="utf-8")


def test_a_saved_repair_passes_the_check(workspace, cli):
    assert cli("check", "--variant", "weaker-cities").exit_code == 1
    options = ("--variant", "weaker-cities", "--alternatives", 0, "--save", "mended")
    assert cli("retune", *options).exit_code == 0
    assert cli("check", "--variant", "mended").exit_code == 0


def test_overlays_can_stop_and_start_checking_a_claim(workspace):
    workspace.only_claims(
        """
        claim.off = { value = "infantry.hits", unchecked = "Not settled" }
        claim.on = { value = "infantry.hits", equals = 99 }
        claim.wrong = { value = "infantry.hits", equals = 98, erratum = "A misprint" }
        """
    )
    workspace.variant(
        "v", 'claim.off.at_least = 1\nclaim.on.unchecked = "Moot"\nclaim.wrong.equals = 98'
    )
    draft = balance.load().variant("v")
    draft.save("again")
    for game in (draft, balance.load().variant("again")):
        assert [one.verdict for one in game.check().claims] == ["holds", "unchecked", "fails"]


@pytest.mark.parametrize(
    "name",
    ["squared", "SQUARED", "../up", "a/b", "a\\b", "/x", "", ".x", "x.toml", "nul", "x" * 300],
)
def test_a_refused_name_leaves_every_file_alone(workspace, name):
    draft, before = balance.load().edit({"infantry.hits": 7}), files(workspace.root)
    for attempt in (draft.check_save, draft.save):
        with pytest.raises(balance.BadInput, match=r"already exists|cannot name a variant"):
            attempt(name)
    draft.check_save("free")
    assert files(workspace.root) == before


def no_links(*_):
    raise PermissionError


@pytest.mark.parametrize("links", [True, False])
def test_a_file_that_appears_during_the_save_is_not_overwritten(workspace, monkeypatch, links):
    draft, sync = balance.load().edit({"infantry.hits": 7}), os.fsync
    if not links:
        monkeypatch.setattr(os, "link", no_links)
    file = draft.save("first")
    assert draft.original.variant("first")["infantry.hits"] == 7

    monkeypatch.setattr(os, "fsync", lambda n: (workspace.variant("mine", "# theirs"), sync(n)))
    with pytest.raises(balance.BadInput, match="already exists"):
        draft.save("mine")
    assert file.with_stem("mine").read_text() == "# theirs"
    assert not list(file.parent.glob(".*"))


def test_a_failed_write_leaves_the_old_variant_whole(workspace, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    before = files(workspace.root)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(balance.BadInput, match="no space"):
        balance.load().edit({"infantry.hits": 7}).save("squared", force=True)
    assert files(workspace.root) == before


def test_force_keeps_the_comments_of_the_old_file_and_of_the_variants(workspace):
    workspace.variant("base", '# Why we square\ncombat.share = "A^2 * 1000 // (A^2 + D^2)"')
    workspace.variant(
        "mine",
        """# For Tuesday
        format = 1
        [infantry]
        hits = 9  # tougher
        def = 6  # dropped later
        [scout]
        flags = [  # in a list
          "capture",
        ]""",
    )
    draft = balance.load().variant("base").edit({"infantry.hits": 7})
    file = draft.save("MINE", force=True, says="A trial")
    text = file.read_text(encoding="utf-8")
    assert file.name == "mine.toml"
    assert 'says = "A trial"' in text
    for kept in ("# For Tuesday", "hits = 7  # tougher", "dropped later", "in a list"):
        assert text.count(kept) == 1
    assert "# Why we square\nshare" in text
    assert balance.load().variant("mine")["infantry.def"] == 5
    assert draft.save("mine", force=True, says="A trial").read_text(encoding="utf-8") == text


def test_force_keeps_the_comments_of_a_file_with_a_typo(workspace):
    text = (
        'says = "open\n# one\ninfantry.hits = 9 ?  # two\nx = """a \'b\n# not one\n"""  # three\n'
    )
    workspace.variant("mine", text)
    saved = balance.load().edit({"infantry.hits": 7}).save("mine", force=True).read_text()
    assert "# one\ninfantry.hits = 7  # two" in saved
    assert ("three" in saved, "not one" in saved) == (True, False)


def test_force_does_not_follow_a_link_out_of_the_workspace(workspace, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "notes.toml"
    outside.write_text("# notes")
    (workspace.rules.parent / "variants/link.toml").symlink_to(outside)
    with pytest.raises(balance.BadInput, match="outside the workspace"):
        balance.load().save("link", force=True)
    assert outside.read_text() == "# notes"


def test_outside_a_workspace_it_saves_here_and_never_in_the_package(tmp_path, monkeypatch):
    package, here = tmp_path / "_bundled", tmp_path / "here"
    workspaces.init(package, ["rules", "data"])
    here.mkdir()
    monkeypatch.setattr(workspaces, "bundled", lambda: package)
    monkeypatch.chdir(package)
    game, before = balance.load(), files(package)
    draft = game.edit({"infantry.hits": 7})
    with pytest.raises(balance.BadInput, match="installed package"):
        draft.save("x")

    monkeypatch.chdir(here)
    with pytest.raises(balance.BadInput, match="already exists"):
        draft.save("squared")
    assert draft.save("squared", force=True) == here / "rules/every-last-city/variants/squared.toml"
    for one in (game, balance.load()):
        assert one.variant("squared")["infantry.hits"] == 7
    assert files(package) == before


def test_a_save_on_another_roster_holds_only_its_changes_and_names_the_roster(workspace):
    roster = workspace.change_roster(lambda _, units: units["scout"].update(hits=9), to="mod.json")
    text = balance.load(roster=roster).edit({"infantry.hits": 7}).save("x").read_text()
    assert "--roster" in text
    assert "scout" not in text
    assert balance.load(roster=roster).variant("x")["infantry.hits"] == 7


def says_of(file):
    return Variant.read(file).says


def test_a_description_carries_over_only_to_an_exact_copy(workspace):
    squared = balance.load().variant("squared")
    assert "square of strength" in says_of(squared.save("copy"))
    cubed = squared.edit({"scout.def": 3, "combat.share": "floor(1000 * A^3 / (A^3 + D^3))"})
    assert says_of(cubed.save("cubed")) == "Edits to Every Last City: combat.share, scout.def."
    workspace.variant("flat", 'says = "Every round is even."\ncombat.share = "500"\n')
    assert says_of(squared.variant("flat").save("stacked")) == "Every round is even."


def test_a_replaced_description_stays_as_a_comment(workspace):
    workspace.variant("mine", 'says = "Scouts defend at 3."\nscout.def = 3\n')
    for defence in (4, 5):
        file = balance.load().variant("mine").edit({"scout.def": defence}).save("mine", force=True)
        assert says_of(file) == "Edits to Every Last City: scout.def."
        text = file.read_text(encoding="utf-8")
        assert text.count("# It used to say") == text.count("Scouts defend at 3.") == 1


def test_the_command_line_writes_a_true_description_or_the_one_given(workspace, cli):
    workspace.only_claims('[claim.weak]\nvalue = "scout.def"\nat_most = 2\n')
    workspace.variant("tough", 'says = "Scouts defend at 3."\nscout.def = 3\n')
    words = ("retune", "--variant", "tough", "--vary", "scout.def", "--save")
    assert cli(*words, "plain").exit_code == cli(*words, "own", "--says", "Mine.").exit_code == 0
    folder = workspace.rules.parent / "variants"
    assert says_of(folder / "plain.toml") == "Re-tuned in 1 edit after a change to scout.def."
    assert says_of(folder / "own.toml") == "Mine."
