"""The classic d6 game, and made-up games, so that re-tuning a shipped one breaks no test."""

import csv
import json
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import tomlkit

from balance.game import load_selection
from balance.store.selection import Selection

HERE = Path(__file__).parent


@cache
def reference():
    return load_selection(Selection("reference", folder=str(HERE / "game")))


def reference_battles():
    lines = (HERE / "reference_battles.csv").read_text(encoding="utf-8").splitlines()[1:]
    return {row["battle"]: row for row in csv.DictReader(lines, delimiter=";")}


def made_up(units, **rules):
    """A game from each unit's fields by id, and sections of the rules."""
    records = [{"id": unit, "name": unit.title(), **fields} for unit, fields in units.items()]
    files = {
        "rules/made-up/rules.toml": tomlkit.dumps({"title": "Made up", "system": "stack", **rules}),
        "data/made-up/roster.json": json.dumps(
            {"setId": "made-up", "schemaVersion": 1, "units": records}
        ),
    }
    with TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).parent.mkdir(parents=True)
            Path(folder, name).write_text(text, encoding="utf-8")
        return load_selection(Selection("made-up", folder=folder))
