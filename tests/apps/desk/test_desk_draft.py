"""The desk's state: what it keeps must always equal what a fresh look would find."""

import random

import pytest

from balance.apps.desk.answers import Answers
from balance.apps.desk.draft import Draft
from balance.apps.desk.questions import ClaimKey, Pairing, law_key, power_key
from balance.claims.laws import breaches

FORMULAS = ["floor(1000 * A^2 / (A^2 + D^2))", "floor(1000 * A / (A + D + defender.flak))"]


@pytest.fixture
def draft(game):
    draft = Draft(game.design, game.book)
    draft.answers.settle()
    return draft


def assert_fresh(draft, game):
    while draft.answers.answer_next():
        pass
    known = {key: answer.value for key, answer in draft.answers.known().items()}
    now = type(game)(**vars(game) | {"design": draft.design, "book": draft.book})
    for fresh in now.check().claims:
        assert vars(known[draft.claim_keys[fresh.id]]) == vars(fresh)
    assert tuple(filter(None, (known[law_key(law)] for law in draft.laws))) == breaches(now.design)
    opening = game.matchups(when=draft.when).cells
    for pair, fresh in now.matchups(when=draft.when).cells.items():
        assert known[Pairing(*pair, draft.when)] == (fresh, opening[pair].win)
    for one in now.power().units:
        standing = (one.tier, one.index, one.ceiling, one.basis, one.ceiling_basis)
        assert known[power_key(one.id)] == standing


@pytest.mark.parametrize("seed", range(3))
def test_after_random_edits_and_undos_every_answer_is_fresh(draft, game, seed):
    dice = random.Random(seed)
    numbers = [path for path in draft.rules if isinstance(game.design.get(path), int)]
    for _ in range(8):
        for _ in range(dice.randint(1, 4)):
            path = dice.choice(
                [p for p in draft.stats if game[p]] if dice.random() < 0.85 else numbers
            )
            draft.enter(path, str(draft.design.values[path] + dice.choice([-2, -1, 1, 2])))
        for _ in range(dice.randrange(200)):  # Leave some answers pending across the next step.
            draft.answers.answer_next()
        dice.choice(
            [
                draft.undo,
                lambda: (draft.undo(), draft.undo(), draft.redo()),
                lambda: draft.look(when=dice.sample(["city", "entrenched", "amphibious"], 2)),
                lambda: draft.enter("combat.share", dice.choice(FORMULAS)),
            ]
        )()
        assert_fresh(draft, game)
    assert draft.edited
    draft.reset()
    assert_fresh(draft, game)


def test_an_edit_reopens_only_what_read_it(draft, game):
    draft.enter("destroyer.def", "8")
    pending = draft.answers.pending()
    readers = {one.id for one in game.check().claims if "destroyer.def" in one.basis.reads}
    assert {key.id for key in pending if isinstance(key, ClaimKey)} == readers != set()
    pairings = [key for key in pending if isinstance(key, Pairing)]
    assert pairings
    assert all("destroyer" in pairing for pairing in pairings)


def test_an_answer_overtaken_by_an_edit_is_thrown_away(game):
    answers, edits = Answers(game.design), [game.design.edit({"infantry.hits": 99})]

    def hits(design):
        value = design["infantry.hits"]
        if edits:
            answers.ask(edits.pop(), {"hits": hits})
        return value

    answers.ask(game.design, {"hits": hits})
    answers.answer_next()
    assert answers.pending() == ["hits"]
    answers.answer_next()
    assert answers.known()["hits"].value == 99


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [
        ("infantry.hits", "1.5", "not a whole number"),
        ("infantry.hits", "", "not a whole number"),
        ("infantry.hits", "0", "too low"),
        ("combat.low", "999", "above high"),
        ("combat.share", "A /", "cannot read"),
        ("combat.share", "1000 * A / (A - D)", "zero"),
        ("combat.damage", "hits / 2", "whole number"),
    ],
)
def test_a_bad_entry_is_refused_and_loses_nothing(draft, path, text, reason):
    draft.enter("scout.def", "3")
    draft.enter(path, text)
    assert draft.refused[path].typed == text
    assert reason in draft.refused[path].reason
    assert draft.edited == ["scout.def"]
    draft.enter(path, str(draft.design.values[path]))
    assert not draft.refused
    assert len(draft.past) == 1


def test_typing_the_old_value_back_restores_its_provenance(draft, game):
    path = next(p for p in draft.stats if game.design.source(p).provenance == "assumed")
    draft.enter(path, str(game[path] + 1))
    assert draft.design.source(path).provenance == "edited"
    draft.enter(path, f" {game[path]} ")
    assert draft.design.source(path).provenance == "assumed"
    assert not draft.edited


def test_reset_can_be_undone(draft):
    draft.enter("scout.def", "3")
    draft.reset()
    assert not draft.edited
    draft.undo()
    assert draft.edited == ["scout.def"]


def test_a_partly_locked_unit_locks_whole_and_then_frees(draft):
    draft.toggle_lock("scout.def")
    draft.toggle_lock("scout")
    assert draft.locks == set(draft.stats_of("scout"))
    draft.toggle_lock("scout")
    assert not draft.locks
