"""The desk's orders and posts, with a stand-in for the browser."""

import json
import re
import threading

import pytest
from desk_screen import Screen

import balance
from balance.apps.desk import answers as draft_answers
from balance.apps.desk import questions as draft_questions
from balance.apps.desk import retuning
from balance.apps.desk.draft import PAGE


@pytest.fixture
def game(workspace):
    """In a workspace of its own, since edits leave drafts there."""
    return balance.load()


@pytest.fixture
def screen(game):
    return Screen(game)


def test_an_edit_posts_only_what_changed(screen, game):
    screen.enter("infantry.def", "3")
    row = screen.parts["claim cities-need-guns"]
    fresh = game.edit({"infantry.def": 3}).check("cities-need-guns").claims[0]
    assert (row["group"], row["value"], row["was"]) == ("broken", f"{fresh.shown}*", "7.71%")
    posted = {name for news in screen.posts[1:] for name in news["changed"]}
    assert {name for name in posted if name.startswith("entry")} == {"entry infantry.def"}
    assert "duel scout infantry" in posted
    assert "duel scout scout" not in posted
    assert screen.parts == json.loads(json.dumps(screen.controller.parts()))
    assert (screen.desk.game["infantry.def"], game["infantry.def"]) == (3, 5)


def test_a_slow_claim_is_pending_with_no_figure_while_the_rest_are_shown(game, monkeypatch):
    judge, free = draft_questions.judge, threading.Event()

    def slow_judge(design, book, name):
        if name == "guns-give-even-odds" and design.values["infantry.def"] == 3:
            assert free.wait(60)
        return judge(design, book, name)

    monkeypatch.setattr(draft_questions, "judge", slow_judge)
    monkeypatch.setattr(draft_answers, "SLOW", 60)  # Nothing warns that it will be slow.
    screen, others_shown = Screen(game), threading.Event()

    def receive(news):
        screen.receive(news)
        if "1 pending" in screen.badges:
            others_shown.set()

    screen.controller.listeners["screen"] = receive
    screen.enter("infantry.def", "3", wait=False)
    assert others_shown.wait(60)
    assert screen.parts["claim cities-need-guns"]["group"] == "broken"
    assert screen.parts["claim guns-give-even-odds"]["group"] == "pending"
    assert "value" not in screen.parts["claim guns-give-even-odds"]
    free.set()
    screen.controller.wait()
    assert screen.parts["claim guns-give-even-odds"]["group"] == "broken"


def test_a_share_on_the_wrong_scale_is_warned_of_until_it_is_mended(screen):
    screen.enter("combat.share", "A / (A + D)")
    assert "Multiply it by 1000" in screen.parts["warnings"]["text"]
    screen.order("undo")
    assert not screen.parts["warnings"]["text"]


def test_a_broken_law_is_listed_and_shown_on_the_power_plot(screen):
    screen.enter("armour.worksCost", "20")
    assert screen.parts["law ceiling:armour"]["group"] == "broken"
    assert [unit["id"] for unit in screen.parts["power"] if unit["over"]] == ["armour"]
    screen.order("undo")
    assert "law ceiling:armour" not in screen.parts
    assert screen.badges == ["Nothing fails"]


def test_a_retune_keeps_locks_and_edits_and_changes_nothing_until_applied(screen):
    screen.enter("destroyer.hits", "14")
    screen.order("retune")
    first, other = (option.changes for option in screen.controller.proposal.options[:2])
    assert "destroyer.hits" not in first | other
    screen.order("choose", option=1)
    assert {path: int(screen.parts[f"entry {path}"]["proposed"]) for path in other} == other
    screen.order("lock", target=(locked := min(first.keys() - other.keys())))
    assert f"the lock on {locked} changed" in screen.parts["proposal"]["outdated"]
    screen.order("retune")
    screen.order("choose", option=len(screen.controller.proposal.options) - 1)
    chosen = screen.controller.proposal.options[-1].changes
    assert locked not in chosen
    assert screen.controller.draft.edited == ["destroyer.hits"]
    screen.order("apply")
    assert {path: screen.desk.game[path] for path in chosen} == chosen
    assert screen.badges == ["Nothing fails"]
    assert screen.desk.game.check().passed
    screen.order("undo")
    assert screen.controller.draft.edited == ["destroyer.hits"]
    assert any("to reprint" in badge for badge in screen.badges)


def test_a_retune_with_no_repair_says_so_and_cannot_be_applied(screen):
    screen.enter("armour.worksCost", "20")
    screen.order("retune")
    assert "Nothing tried meets this" in screen.parts["proposal"]["html"]
    assert "armour.worksCost" in screen.parts["proposal"]["kept"]
    screen.order("apply")
    assert not screen.parts["proposal"]["apply"]
    assert screen.controller.draft.edited == ["armour.worksCost"]


@pytest.mark.parametrize(
    "order", [{"do": "stop"}, {"do": "enter", "path": "scout.def", "text": "3"}]
)
def test_a_running_retune_ends_on_stop_or_on_an_edit(game, order, monkeypatch):
    screen, free = Screen(game.variant("squared")), threading.Event()
    retune, repairs = retuning.retune, []

    def held(game, **options):
        assert free.wait(60)
        repairs.append(retune(game, **options))
        return repairs[0]

    monkeypatch.setattr(retuning, "retune", held)
    screen.order("retune", wait=False)
    assert screen.parts["proposal"]["running"]
    screen.order("save", name="early", wait=False)
    assert "still running" in screen.parts["notice"]["text"]
    screen.order(**order, wait=False)
    free.set()
    screen.controller.wait()
    assert repairs[0].stopped == "interrupted"
    if order["do"] == "stop":
        assert "interrupted" in screen.parts["proposal"]["html"]
    else:
        assert "scout.def changed" in screen.parts["proposal"]["outdated"]
        screen.order("undo")
        assert "stopped the search" in screen.parts["proposal"]["outdated"]


def test_saving_asks_before_it_overwrites(workspace):
    screen = Screen(balance.load())
    screen.enter("scout.def", "3")
    screen.order("save", name="mine")
    screen.enter("scout.def", "4")
    screen.order("save", name="Mine")
    assert "Overwrite it?" in screen.parts["notice"]["text"]
    assert balance.load().variant("mine")["scout.def"] == 3
    screen.press("notice", "Overwrite")
    assert balance.load().variant("mine")["scout.def"] == 4
    screen.order("save", name="a/b")
    assert "cannot name a variant" in screen.parts["notice"]["text"]


def test_a_preview_is_never_saved_or_dropped_without_a_word(screen):
    screen.enter("destroyer.hits", "14")
    screen.order("retune")
    screen.order("save", name="mine", says="Tougher destroyers.")
    assert "only a preview" in screen.parts["notice"]["text"]
    assert "mine" not in screen.desk.game.workspace.variants("every-last-city")
    screen.press("notice", "Save without it")
    assert not balance.load().variant("mine").check().passed

    screen.enter("scout.def", "3")
    screen.order("apply")
    assert "Nothing was applied: scout.def changed" in screen.parts["proposal"]["outdated"]
    assert screen.controller.draft.edited == ["scout.def", "destroyer.hits"]
    screen.order("save", name="other")
    assert [label for label, _ in screen.parts["notice"]["buttons"]] == [
        "Save without it",
        "Cancel",
    ]

    screen.order("undo")
    screen.order("save", name="mine", says="Tougher destroyers.")
    screen.press("notice", "Overwrite")
    screen.press("notice", "Apply and save")
    saved = balance.load().variant("mine")
    assert saved.check().passed
    assert (saved["destroyer.hits"], saved.overlays[0].says) == (14, "Tougher destroyers.")


def test_a_game_with_only_combat_rules_has_a_desk(workspace):
    rules = 'format = 1\ntitle = "Bare"\nsystem = "race"\n[combat]\nshare = "1000 * A / (A + D)"\n'
    for folder in ("rules", "data"):
        (workspace / folder / "bare").mkdir()
    (workspace / "rules/bare/rules.toml").write_text(rules, encoding="utf-8")

    def trim(document, units):
        document["units"] = [units["scout"], units["infantry"]]

    workspace.change_roster(trim, to="data/bare/roster.json")
    screen = Screen(balance.load("bare"))
    assert screen.parts["power"] is None
    assert "no claims or laws" in screen.parts["tally"]["holding"]
    before = screen.parts["duel scout infantry"][0]
    screen.enter("scout.atkLand", "9")
    assert screen.parts["duel scout infantry"][0] != before
    screen.order("retune")
    assert "no stat needs to change" in screen.parts["proposal"]["html"]
    assert "The desk: Bare" in screen.desk._repr_mimebundle_()[0]["text/html"]


def test_a_large_roster_is_paged_and_filtered(workspace):
    def grow(document, units):
        document["setId"] = "horde"
        document["units"] += [
            units["infantry"] | {"id": f"levy_{n}", "name": f"Levy {n}"} for n in range(277)
        ]

    screen = Screen(balance.load(roster=workspace.change_roster(grow, to="horde.json")))
    screen.order("look", page=99)
    assert screen.parts["pager"]["span"] == "276–300 of 300"
    assert sum(name.startswith("duel") for name in screen.parts) == PAGE**2
    screen.order("look", search="levy 276, SCOUT")
    assert [unit for unit, _ in screen.parts["roster"]["units"]] == ["scout", "levy_276"]
    assert screen.parts["duel scout levy_276"][0].removeprefix("<").isdigit()


def test_a_report_gets_a_short_static_card(game):
    desk = game.variant("squared").edit({"scout.name": "<b>x</b>"}).explore()
    html = re.sub("<style.*</style>", "", desk._repr_mimebundle_()[0]["text/html"], flags=re.S)
    assert "The hunt works, but is no sure thing" in html
    assert "&lt;b&gt;x&lt;/b&gt;" in html
    assert html.count("<tr>") < 25


def test_the_desk_keeps_matchups_unless_told_otherwise_and_saves_the_reasons(workspace):
    sheet = "Name,Cost,Attack,Defence,HP\nSpear,10,2,3,4\nHorse,20,5,2,5\nBow,15,4,1,3\n"
    game = balance.import_game(sheet, "small").game
    screen = Screen(game, least=False)
    screen.enter("combat.damage", "2")
    screen.order("retune")
    assert "drift goes down" in screen.parts["proposal"]["html"]
    screen.order("apply")
    screen.order("save", name="doubled")
    review = game.variant("doubled").review()
    assert [one.path for one in review.intended.values] == ["combat.damage"]
    assert "hits" in review.edits[0].says
    assert review.side_effects.drift.repaired == pytest.approx(0, abs=1e-6)
