"""What each kind of outside file can do. Its folder offers one as `FORMAT` in `format.py`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

from balance.design.design import Design
from balance.design.errors import bad_input, quote
from balance.formats.imported import Reading
from balance.formats.onto.original import Original
from balance.formats.source import Upload
from balance.store.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class ImportOptions:
    """`kinds` has the kind of each stat of a written game, as an earlier import settled it.

    `assumed` has what that import chose for itself: hits, a starter, and a digest of the rules.
    """

    sheet: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    player: str | None = None
    system: str | None = None
    rule: str | None = None
    kinds: Mapping[str, str] = field(default_factory=dict)
    assumed: Mapping[str, Any] = field(default_factory=dict)
    force: bool = False

    def how_to_read(self) -> dict[str, Any]:
        """The options that an export needs, to read the same file in the same way."""
        options = {"sheet": self.sheet, "columns": dict(self.columns), "system": self.system}
        assumed = {name: value for name, value in self.assumed.items() if value}
        settled = {"kinds": dict(self.kinds), "assumed": assumed}
        return options | {name: value for name, value in settled.items() if value}


@dataclass(frozen=True)
class NewGame:
    """`root` is its workspace. In `advice`, {rules} stands for its rules.toml."""

    name: str
    root: Path
    reading: Reading
    advice: str


class Format(Protocol):
    """A source is an Upload or a DataFrame."""

    def recognises(self, source: Any) -> bool: ...

    def start_game(
        self, workspace: Workspace, source: Any, name: str, options: ImportOptions
    ) -> NewGame:
        """Write a new game's files, all or none."""

    def lay_over(
        self, design: Design, source: Any, options: ImportOptions
    ) -> tuple[Design, Reading]:
        """The design with the source's values."""

    def original(
        self, design: Design, upload: Upload, options: ImportOptions, *, laid_over: bool
    ) -> Original:
        """The file, ready to have changes written onto it. It is read as the import read it."""


def format_of(source: Any, packages: Iterable[str]) -> Format:
    for package in packages:
        candidate: Format = import_module(f"{package}.format").FORMAT
        if candidate.recognises(source):
            return candidate
    raise bad_input("", f"{quote(source)} is not a table", "Give a file, DataFrame or text.")
