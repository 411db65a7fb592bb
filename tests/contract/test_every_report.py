"""The whole report, and so every notebook, on a game of each other system and on a map."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from report_pages import faults_of_layout

pytestmark = pytest.mark.slow

MAP = Path(__file__).parents[1] / "manual/my_map.xml"
FIRST_SCREEN = {
    "another-world": "too cheap",
    "grid-wargame": "Some stats break the game",
    "my-rule": "no claims of its own",
    "my-map": "Hvy.Tank is too dear",
}


def balance(folder, *words):
    done = subprocess.run(
        [sys.executable, "-m", "balance", *words], cwd=folder, capture_output=True
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("game", "phrases"),
    [
        ("another-world", ["General", "Bunker", "Swing in price", "too cheap in every fight"]),
        ("grid-wargame", ["rate of fire", "best found"]),
        ("my-rule", ["def blow(striker, target):", "70%", "Which army of one type wins"]),
        ("my-map", ["Hvy.Tank", "What variants do to a unit", "What is worth building"]),
    ],
)
def test_a_report_answers_every_question_in_the_games_own_words(tmp_path, browser, game, phrases):
    if game == "my-map":
        balance(tmp_path, "import", MAP, "--as", game)
    if game == "my-rule":
        balance(tmp_path, "import", "--rule", "damage-minus-armour", "--as", game)
    balance(tmp_path, "report", "--game", game)
    page = BeautifulSoup((tmp_path / "report.html").read_text(encoding="utf-8"), "html.parser")
    text = page.header.get_text() + page.main.get_text()
    assert [phrase for phrase in phrases if phrase not in text] == []
    assert re.findall(r"Left out: |US-1|Field Gun|None(?! of )", text) == []
    assert FIRST_SCREEN[game] in page.select_one(".findings").get_text()
    assert "re-tuned?" not in text
    assert faults_of_layout(browser, tmp_path / "report.html") == []
