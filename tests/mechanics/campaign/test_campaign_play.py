"""The players are sane, and a campaign's figures can be trusted."""

import json
from random import Random

import pytest
from campaign_game import SHORT, two_cities

import balance
from balance.design.errors import BadInput, Lacking
from balance.mechanics.campaign.metrics import Totals
from balance.render.blocks import whole_card


@pytest.fixture(scope="module")
def short(game):
    return game.edit(SHORT)


@pytest.fixture(scope="module")
def tiny(game):
    return game.edit(SHORT | {"campaign.turns": 16, "campaign.leaderTurn": 8})


@pytest.mark.parametrize("player", ["rush", "tech", "turtle", "balanced"])
def test_each_player_beats_a_random_one_nine_times_in_ten(game, player):
    small = game.edit({"campaign.cities": 12})
    assert small.campaign([player, "random"], games=20, workers=1).score(player, "random")[0] >= 0.9


def test_a_mirror_match_is_even_from_either_seat(short):
    seat = short.campaign("rush,rush", games=100, workers=1)["first_seat"]
    assert seat.interval[0] < 0.5 < seat.interval[1] < seat.interval[0] + 0.25


@pytest.mark.parametrize(
    ("unit", "edits"),
    [("scout", {"scout.hits": 12, "scout.atkLand": 9}), ("bomber", {"bomber.worksCost": 40})],
)
def test_an_overpowered_unit_comes_to_dominate_the_builds(short, unit, edits):
    result = short.edit(edits).campaign("balanced", games=4, preset="total_war", workers=1)
    usual = short.campaign("balanced", games=4, preset="total_war", workers=1)
    shares = {one: result[f"builds.{one}"].value for one in short.units}
    assert max(shares, key=shares.get) == unit
    assert usual[f"builds.{unit}"].value < 0.15


def test_a_seed_gives_the_same_figures_however_the_games_are_shared(tiny):
    from distributed import LocalCluster

    def figures(**how):
        return tiny.campaign(games=12, **how).as_json()

    alone = figures(workers=1)
    assert figures(workers=2) == alone != figures(workers=1, seed=2)
    with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as local:
        assert figures(scheduler=local.scheduler_address) == alone


@pytest.mark.filterwarnings("error:constrained_layout")
def test_a_replay_is_the_game_of_that_number(short):
    replays = [short.replay("rush,tech", number=number) for number in (1, 2, 3)]
    points = [0.5 if r.winner is None else r.players[r.winner] == "rush" for r in replays]
    assert short.campaign("rush,tech", games=3).score("rush", "tech").value == sum(points) / 3
    assert "after turn 20" in replays[0].at(20)._repr_html_()


def test_the_report_is_told_the_most_uneven_pairing_and_its_games(short):
    (finding,) = whole_card(short.campaign("random,rush", games=2, workers=1)).findings
    assert "rush scores 100% (34 to 100) against random in 2 campaigns, too few" in finding.says


def test_a_variant_is_compared_on_the_same_seeds(game):
    terms = SHORT | {"campaign.turns": 30}
    result = game.variant("flat-works").edit(terms).campaign("tech", games=8, workers=1)
    assert result.before == game.edit(terms).campaign("tech", games=8, workers=1).metrics
    assert result.differences["reached.3"].interval[1] < 0
    assert "Difference" in repr(result)


def paired_games(random, games):
    """Games differ in size, and a game's own rate is shared with its twin."""
    totals = Totals(turns=100)
    for _ in range(games):
        size, rate = random.randint(10, 60), random.uniform(0.1, 0.7)
        totals.add({"x": (round(size * (rate + 0.1)), size)}, {"x": (round(size * rate), size)})
    return totals.metric("x"), totals.difference("x")


def test_intervals_cover_the_truth():
    random = Random(1)
    shares, changes = zip(*(paired_games(random, 40) for _ in range(200)), strict=True)
    for metrics, truth in ((shares, 0.5), (changes, 0.1)):
        assert sum(one.interval[0] < truth < one.interval[1] for one in metrics) >= 186
        assert all(one.interval[1] - one.interval[0] < 0.2 for one in metrics)


def test_luck_that_twins_share_cancels():
    share, change = (high - low for _, (low, high), _ in paired_games(Random(1), 2000))
    assert change < share / 3


def test_the_search_finds_what_beats_a_weak_player(tiny):
    result = tiny.edit({"campaign.army": []}).exploit("random", games=12, workers=1)
    assert result.tried == 20
    assert result.score.games == 12
    assert result.score.value > 0.5
    assert "Best found" in repr(result)


def test_the_command_gives_every_pairing_and_metric_an_interval(cli):
    edits = ["--set", "campaign.turns=12", "--preset", "outpost", "--games", 10, "--workers", 1]
    answer = json.loads(cli("campaign", "--json", *edits).stdout)
    assert answer["games"] == len(answer["pairings"]) == 10
    for one in answer["pairings"]:
        assert one["interval"][0] <= one["score"] <= one["interval"][1]
    for one in answer["metrics"].values():
        assert one["interval"][0] <= one["value"] <= one["interval"][1]
    assert answer["metrics"]["reached.3"]["value"] == 0
    assert "cruiser" in answer["never_built"]


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"links": [{"between": ["Home", "Awy"], "length": 3}]}, 'link 1: no city "Awy". Did you'),
        ({"links": []}, 'the capital "Away" cannot be reached from "Home"'),
        (two_cities(-3), "link 1, length: -3 is too low"),
        (two_cities(terrain="water"), "no unit can walk over water"),
        ({"capitals": ["Home", "Home"]}, "listed twice"),
        ({"cities": {"Home": {"class": "village"}, "Away": {}}}, 'no city class "village"'),
    ],
)
def test_a_bad_map_gets_a_clear_error(game, change, says):
    with pytest.raises(BadInput) as error:
        game.campaign(map=two_cities() | change)
    assert says in str(error.value)


def test_a_map_is_read_from_a_file(workspace, cli):
    text = 'capitals = ["A", "B"]\nlinks = [{ between = ["A", "B"], length = 4 }]\n'
    (workspace.root / "duel.toml").write_text(text + "[cities.A]\n[cities.B]\n")
    assert (
        "rush holds"
        in cli("campaign", "--players", "rush,tech", "--map", "duel.toml", "--replay", 1).stdout
    )
    (workspace.root / "duel.toml").write_text(text + "[cities.A]\n")
    refused = cli("campaign", "--map", "duel.toml")
    assert refused.exit_code == 2
    assert 'duel.toml, capitals: no city "B"' in refused.stderr


def test_a_game_without_the_section_says_so():
    with pytest.raises(Lacking, match=r"lack \[campaign\]"):
        balance.load("another-world").campaign()
