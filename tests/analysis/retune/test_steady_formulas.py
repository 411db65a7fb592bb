"""Which formulas a proof may take to rise or fall steadily."""

import pytest

from balance.analysis.retune.steady import steady_claim, steady_rules
from balance.claims.claim import Claim


@pytest.mark.parametrize(
    ("share", "steady"),
    [
        ("floor(1000 * A / (A + D))", True),
        ("1000 * A^2 // (A^2 + D^2)", True),
        ("1000 * A^1.5 / (A^1.5 + D^1.5)", True),
        ("1000 / (1 + exp((D - A) / 1000))", True),
        ("max(50, min(950, 500 + (A - D) // 20))", True),
        ("800 - abs(A - 2*D) // 10", False),
        ("800 - (A - D)^2 // 1000", False),
        ("min(A, 9000 - A) // 10", False),
        ("500 + A // 1000 - 2 * (A // 2000)", False),
        ("500 + 1000 / (A - D + 1)", False),
        ("900 if A > D else 100", False),
    ],
)
def test_a_rule(game, share, steady):
    assert steady_rules(game.design.trying({"combat.share": share}), ["combat.share"]) == steady


@pytest.mark.parametrize(
    ("value", "steady"),
    [
        ("1 - duel(scout, infantry)", True),
        ("abs(assault.win - 50%)", True),
        ("infantry.def * infantry.hits / max(u.def for u in [scout, armour])", True),
        ("duel(infantry, scout) - duel(infantry, armour)", False),
        ("assault.win * (1 - assault.win)", False),
        ("infantry.def * (12 - infantry.def)", False),
        ("raid.undecided", False),
    ],
)
def test_a_claim(game, value, steady):
    varied = game.design.paths("*.def", "*.hits", "*.atkLand")
    assert steady_claim(game.design, game.book, Claim(value=value, above="0"), varied) == steady
