"""What an import read and wrote, so that later changes to either side can be told apart."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field

from balance.design.errors import at
from balance.design.schema import Record, validated
from balance.store.json_file import read_json
from balance.store.sources import entries
from balance.store.text import FORMAT, check_version, parse_toml


def record_path(game: str) -> str:
    return f"data/{game}/imported.json"


def unit_fields(roster: str) -> dict[str, dict[str, Any]]:
    """Each unit in a roster's text, by id, with the fields of its groups beside the others."""
    units = {}
    for unit in json.loads(roster)["units"]:
        groups = [group for group in unit.values() if isinstance(group, dict)]
        fields = {name: value for name, value in unit.items() if not isinstance(value, dict)}
        units[unit["id"]] = fields | {name: one for g in groups for name, one in g.items()}
    return units


class ImportRecord(Record):
    """`units` and `sources` are as the import wrote them, before any change by hand."""

    format: int = FORMAT
    options: dict[str, Any] = Field(default_factory=dict)
    units: dict[str, dict[str, Any]]
    sources: dict[str, dict[str, Any]]

    @classmethod
    def of(cls, files: Mapping[str, str], game: str, options: Mapping[str, Any]) -> "ImportRecord":
        sources = parse_toml(files[f"data/{game}/sources.toml"], "sources.toml")
        units = unit_fields(files[f"data/{game}/roster.json"])
        return cls(options=dict(options), units=units, sources=dict(entries(sources)))

    @classmethod
    def read(cls, root: Path, game: str) -> "ImportRecord | None":
        """None for a game that was not imported, or was imported before records were kept."""
        if not (path := root / record_path(game)).exists():
            return None
        file = read_json(path)
        with at(file.place):
            record = validated(cls, json.loads(file.text))
            check_version(record.format, "format")
        return record

    def text(self) -> str:
        return self.model_dump_json() + "\n"
