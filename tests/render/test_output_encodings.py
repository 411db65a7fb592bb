"""Output keeps its meaning where it cannot be Unicode."""

import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

import balance
from balance.render.symbols import IN_ASCII, SPELLINGS


def test_a_swing_redirected_in_windows_1252_keeps_its_sign():
    words = ["odds", "2 infantry", "3 infantry", "--game", "another-world"]
    done = subprocess.run(
        [sys.executable, "-m", "balance", *words],
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=True,
    )
    swing = float(balance.load("another-world").fight("2 infantry", "3 infantry").swing)
    assert swing < 0
    assert f"Swing in price: {swing:.2f}" in done.stdout.decode("cp1252")
    assert b"?" not in done.stdout


@pytest.mark.parametrize(
    ("encoding", "expected"),
    [
        ("cp1252", r"-1.99† >=3 -> é \u6b69"),
        ("ascii", r"-1.99^ >=3 -> \xe9 \u6b69"),
        ("utf-8", "−1.99† ≥3 → é 歩"),
    ],
)
def test_only_what_the_encoding_lacks_is_spelled_out(encoding, expected):
    assert "−1.99† ≥3 → é 歩".encode(encoding, IN_ASCII).decode(encoding) == expected


def test_a_script_can_print_a_result_in_windows_1252(game, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    print(game.matchups(units="infantry, scout"), flush=True)
    assert b"Defender ->" in sys.stdout.buffer.getvalue()


def test_every_symbol_that_we_print_has_a_spelling():
    package = Path(balance.__file__).parent
    # Readers of tables list symbols that they accept, and never print them.
    files = [file for file in package.rglob("*.py") if "table" not in file.parent.parts[-1:]]
    used = {one for file in files for one in file.read_text("utf-8") if not one.isascii()}
    assert {one for one in used if not one.isalpha()} - SPELLINGS.keys() == set()
