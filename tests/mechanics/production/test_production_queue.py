import pytest
from economy_game import done, pinned
from hypothesis import given, settings
from hypothesis import strategies as st

import balance
from balance.design.errors import Lacking
from balance.mechanics.production.building import refusal
from balance.mechanics.production.items import Item

PATH_B = "scout, workshop, armour, destroyer"


def test_path_b():
    plan = pinned().plan(PATH_B, turns=26)
    assert done(plan) == [("scout", 3), ("workshop", 11), ("armour", 19)]
    assert (plan.yard, plan.discarded, plan.value, plan.break_even) == (147, 18, 339, 22)
    assert [turn.output for turn in plan.turns[10:12]] == [12, 21]
    assert not plan.refusals


def test_surplus_can_be_carried_over():
    plan = pinned({"production.surplus": "carried"}).plan(PATH_B, turns=26)
    assert (plan.yard, plan.discarded) == (165, 0)


def test_an_idle_yard_holds_one_turn_of_output():
    plan = pinned().plan("scout", turns=6)
    assert (plan.yard, plan.discarded, plan.value) == (12, 24, 36)


def test_one_completion_a_turn_however_large_the_yard():
    events = "10: remove destroyer; 10: enqueue scout; 10: enqueue scout"
    plan = pinned().plan("destroyer", industry=2, city="town", events=events)
    assert done(plan) == [("scout", 11), ("scout", 12)]
    plan = pinned().plan("destroyer", industry=2, city="town", events=events, completions=2)
    assert done(plan) == [("scout", 11), ("scout", 11)]


@pytest.mark.parametrize(("reading", "yard"), [("kept", 105 - 36), ("trimmed", 0)])
def test_a_yard_above_a_new_cap(reading, yard):
    game = pinned({"production.banked": reading})
    plan = game.plan("armour", industry=2, turns=6, events="5: enqueue scout; 5: reorder scout")
    assert (done(plan), plan.yard) == ([("scout", 6)], yard)


def test_the_queue_takes_eight_orders_and_one_upgrade():
    plan = pinned().plan("workshop", events=["0: enqueue foundry", *["0: enqueue scout"] * 8])
    assert len(plan.completed) == 8
    assert "only one" in plan.notes[0][1]
    assert "full at 8" in plan.notes[-1][1]


def test_a_stalled_order_keeps_its_place_and_is_skipped():
    plan = pinned().plan("armour, workshop, scout")
    assert done(plan) == [("workshop", 8), ("armour", 16), ("scout", 18)]
    assert [turn.stalled for turn in plan.turns[:9]] == [1] * 8 + [0]
    assert not pinned().plan("armour, workshop", turns=2).refusals


@pytest.mark.parametrize(
    ("orders", "site", "sentence"),
    [
        ("armour", {}, "Armour needs Industry 2, and the city has Industry 1."),
        ("armour", {"industry": 3, "cap": 1}, "the player's cap is 1."),
        ("armour", {"start": 2, "player_cap": 1, "parity": False}, "the player's cap is 1."),
        ("transport", {"coastal": False}, "Transport needs a coast, and the city is inland."),
        ("cruiser", {"industry": 4, "traits": "none"}, "needs Shipworks, which the city lacks."),
        ("administrative_cadre", {"city": "town"}, "needs a City or larger, not a Town."),
        ("administrative_cadre", {"integration": 49}, "Integration 50, and the city has 49."),
        ("foundry", {}, "must first have the Workshop."),
        ("2 workshop", {}, "already has Industry 2."),
        ("workshop, foundry", {"preset": "Outpost"}, "the player's cap is 2."),
        ("foundry", {"preset": "fixed"}, "the player's cap is 2."),
        ("arsenal", {"industry": 3, "cap": 2}, "the player's cap is 2."),
        ("infantry", {"manpower": 39}, "needs 40 Manpower, and the player has 39 and no levy."),
        ("scout", {"integration": 0}, "the city produces none."),
    ],
)
@pytest.mark.parametrize("turns", [None, 1])
def test_what_is_never_built_says_why(orders, site, sentence, turns):
    (why,) = pinned().plan(orders, turns=turns, **site).refusals
    assert why.endswith(sentence)


def test_a_unit_of_another_set_is_refused(workspace, cli):
    file = workspace.change_roster(lambda doc, units: doc["units"].remove(units["scout"]), "r.json")
    result = cli("plan", "scout", "--roster", file)
    assert (result.exit_code, 'has no unit "scout"' in result.stderr) == (1, True)
    site = pinned().plan("scout").script.site
    assert "unit set in force" in refusal(pinned().design, site, Item("dragon"), 1)


def test_the_literal_reading_lets_a_city_above_the_cap_climb():
    game = pinned({"production.upgradeStalls": "at"})
    assert game.plan("arsenal", industry=3, cap=2).industry == 4
    assert game.plan("foundry", industry=2, cap=2).industry == 2


@pytest.mark.parametrize(
    ("reading", "turn", "spent"), [("pays-once", 8, 60), ("pays-twice", 10, 120)]
)
def test_awaiting_levy(reading, turn, spent):
    plan = pinned({"production.levy": reading}).plan("infantry", manpower=0, events="7: levy 45")
    assert (done(plan), plan.spent, plan.manpower) == ([("infantry", turn)], spent, 5)
    assert plan.turns[5].doing == "awaiting levy"


def test_an_order_awaiting_levy_holds_the_head():
    plan = pinned().plan("infantry", levy=2, events="6: enqueue workshop; 6: reorder workshop 1")
    assert done(plan) == [("infantry", 20), ("workshop", 23)]


def test_escalation_counts_owned_and_queued_and_is_fixed_at_enqueue():
    cadre = "administrative_cadre"
    events = f"0: enqueue {cadre}; 1: remove {cadre}"
    plan = pinned().plan(cadre, owned=f"{cadre}, 3 scouts", events=events, manpower=100)
    assert ([one.price for one in plan.completed], plan.manpower) == ([902], 100 - 82)


def test_discounts_follow_escalation_in_the_order_of_their_names():
    trait = {"says": "Added", "classes": ["administration"], "works": 333, "manpower": 500}
    game = pinned(
        {f"traits.academy.{key}": value for key, value in trait.items()}
        | {"traits.shipworks.classes": ["administration"], "traits.shipworks.works": 920}
    )
    cadre = "administrative_cadre"
    plan = game.plan(f"{cadre}, scout", owned=cadre, manpower=1000, traits="shipworks, academy")
    # 451 escalates to 676, then 225, then 207. The other order would give 206.
    assert [one.price for one in plan.completed] == [207, 36]
    assert game.plan(cadre, traits=()).spent == 451


def test_setup_city_class_and_integration():
    game = pinned()
    assert game.plan("workshop", upgrade_cost=1500).spent == 135
    assert game.plan("scout", preset="total war").turns[0].output == 33
    assert game.plan("scout", preset="total war", industry=1).turns[0].output == 12
    # 20 × 55% is 11, and 11 × 1.75 is 19.
    assert game.plan("scout", city="metropolis", start=2, integration=55).turns[0].output == 19


def test_payback_by_class():
    found = {one.city: one.turns for one in pinned().payback().returns if one.upgrade == "workshop"}
    assert found == {"metropolis": 6, "city": 10, "town": 23}


@pytest.mark.parametrize("orders", ["workshop", "workshop, scout, foundry, arsenal"])
def test_break_even_is_when_the_climber_has_more_to_spend(orders):
    long = pinned().plan(orders, turns=150)
    paid = sum(one.price for one in long.completed if one.item.level)
    ahead = [n for n in range(1, 151) if sum(t.output for t in long.turns[:n]) - paid > 12 * n]
    assert pinned().plan(orders).break_even == long.break_even == ahead[0]


def test_comparing_plays_all_for_the_same_turns():
    both = pinned().compare_plans("scout, 3 infantry, transport", PATH_B)
    assert [len(plan.turns) for plan in both.plans] == [29, 29]
    assert (both.overtakes("A"), both.overtakes("B")) == (None, 24)


def test_a_game_without_a_queue_says_so(workspace):
    text = workspace.rules.read_text(encoding="utf-8")
    start, end = text.index("[traits."), text.index("# Law 1")
    workspace.rules.write_text(text[:start] + text[end:], encoding="utf-8")
    game = balance.load()
    asks = [game.buildable, game.radii, game.controls.plan, lambda: game.plan("scout")]
    for ask in (*asks, lambda: game.strike("bomber"), lambda: game.capture("a, b")):
        with pytest.raises(Lacking, match="This game has no"):
            ask()
    assert game.check("path-b-yard").claims[0].verdict == "unchecked"


ITEMS = st.sampled_from(
    ["scout", "infantry", "armour", "cruiser", "administrative_cadre", "workshop", "foundry"]
)
HAPPENINGS = st.one_of(
    st.builds("{} {}".format, st.sampled_from(["enqueue", "remove", "reorder"]), ITEMS),
    st.builds("strike heavy_bomber {}".format, st.integers(0, 4)),
    st.builds("levy {}".format, st.integers(0, 60)),
    st.just("capture"),
)
READINGS = [
    pinned(),
    pinned({"production.surplus": "carried", "production.levy": "pays-twice"}),
    pinned({"production.banked": "trimmed", "production.completions": 3}),
]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(
    st.sampled_from(READINGS),
    st.lists(ITEMS, min_size=1, max_size=10),
    st.lists(st.builds("{}: {}".format, st.integers(0, 40), HAPPENINGS), max_size=12),
    st.fixed_dictionaries(
        {
            "turns": st.none() | st.integers(1, 60),
            "city": st.sampled_from(["town", "city", "metropolis"]),
            "industry": st.integers(1, 4),
            "cap": st.integers(1, 4),
            "integration": st.sampled_from([0, 50, 100, 100]),
            "manpower": st.none() | st.integers(0, 100),
            "levy": st.none() | st.integers(0, 5),
        }
    ),
)
def test_works_are_conserved(game, orders, events, options):
    plan = game.plan(orders, events=events, **options)
    assert sum(turn.output for turn in plan.turns) == plan.spent + plan.yard + plan.discarded
    assert sum(turn.overflow for turn in plan.turns) + plan.destroyed == plan.discarded
    assert all(min(t.yard, t.overflow, t.manpower or 0, t.industry - 1) >= 0 for t in plan.turns)
    bought = sum(one.price for one in plan.completed)
    assert plan.spent == bought if plan.manpower is None else plan.spent >= bought
