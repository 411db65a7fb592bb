"""The rule that a written game starts from: a starter, or a file of the designer's own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import tomlkit

from balance.design.design import PRICE, as_id
from balance.design.errors import at, bad_input, quote, suggest
from balance.design.features import Features
from balance.design.validation import schema_of
from balance.store import toml_text
from balance.store.game_files import Heading
from balance.store.kept_sources import entries_in
from balance.store.starters import starter_needs, starters
from balance.store.text import display, parse_toml, read_text
from balance.systems.written import reads

WRITTEN = "written"
# A game's rules.toml or a variant may serve as a rule, less these.
_HEADING = ("format", "says", *Heading.model_fields)
_BLANK = """\
# No starter rule fits the table's columns. Write what one round does, such as:
#   defender.hp -= max(1, attacker.attack - defender.armour)
# Or import it again with --rule, and say with --column which of its columns are these:
{}
[combat]
round = ""
"""
_PRICE = """
[price]
# What a unit is worth. Weigh its resources here, as in 2 * ore.
formula = {}
"""


@dataclass(frozen=True)
class RuleFile:
    """`values` has its rules by path, and `stats` its `[stats]` as they were written.

    One that `is_kept` is the rule of the game that is being imported again. One that `sums_price`
    has a price formula that is the import's guess.
    """

    file: Path
    text: str
    values: Mapping[str, Any]
    stats: Mapping[str, Mapping[str, Any]]
    is_kept: bool = False
    sums_price: bool = False

    @classmethod
    def named(cls, features: Features, rule: str | PathLike[str]) -> "RuleFile":
        file = starters().get(as_id(fspath(rule)).replace("_", "-")) or Path(rule)
        if file.suffix.lower() != ".toml" and not file.is_file():
            hint = f"{suggest(fspath(rule), starters())} Or give a .toml file of your own."
            raise bad_input("--rule", f"no starter rule {quote(fspath(rule))}", hint)
        return cls._parsed(features, file, read_text(file))

    @classmethod
    def blank(cls, features: Features) -> "RuleFile":
        """For a table that no starter fits."""
        needs = "".join(f"#   {phrase}\n" for phrase in starter_needs())
        return cls._parsed(features, Path("rules.toml"), _BLANK.format(needs))

    @classmethod
    def _parsed(cls, features: Features, file: Path, text: str) -> "RuleFile":
        tables = {k: v for k, v in parse_toml(text, display(file)).items() if k not in _HEADING}
        schema = schema_of(features, WRITTEN)
        with at(display(file)):
            values = schema.flat_rules(tables)
            schema.declaring(values)
        return cls(file, text, values, tables.get("stats", {}))

    @property
    def is_starter(self) -> bool:
        return self.file in starters().values()

    @property
    def title(self) -> str:
        return f"the starter rule {self.file.stem}" if self.is_starter else self.file.name

    @property
    def gist(self) -> str:
        """A starter's first line, which says what a round does."""
        return self.text.splitlines()[0].removeprefix("# ")

    @property
    def price(self) -> str:
        return str(self.values.get(PRICE, ""))

    def with_price(self, resources: Sequence[str]) -> "RuleFile":
        """With their sum as the price, unless it has a formula of its own."""
        if self.price or not resources:
            return self
        formula = " + ".join(resources)
        return replace(self, values={**self.values, PRICE: formula}, sums_price=True)

    @property
    def scripts(self) -> str:
        return "\n".join(self.values[path] for path in reads.SCRIPTS)

    def sample(self) -> Path:
        """The small roster that comes with a starter."""
        if not self.is_starter:
            raise bad_input("--rule", "only a starter comes with units", "Name a table of units.")
        return self.file.with_suffix(".csv")

    @cached_property
    def reads(self) -> list[str]:
        """The stats that its scripts name, spelt as it declares them or else as columns are."""
        found = reads.mentioned(self.values, tuple(self.values))
        named = (stat for one in found for stat in one.stats)
        return list(dict.fromkeys(stat if stat in self.stats else as_id(stat) for stat in named))

    @property
    def needs(self) -> list[str]:
        """The columns that a table must have."""
        named = dict.fromkeys(("hits", *self.reads))
        return [stat for stat in named if "default" not in self.stats.get(stat, ())]

    def sources(self, old: Path) -> dict[str, Any]:
        """Its entries for sources.toml, by path. One that is kept has those of the `old` file."""
        summed = {"price.*": {"assumed": "the sum of the resources"}} if self.sums_price else {}
        return self._sources(old) | summed

    def _sources(self, old: Path) -> dict[str, Any]:
        sections = dict.fromkeys(path.partition(".")[0] for path in self.values)
        uncapped = {"value": 0, "derived": "a fight goes on to the end"}
        if not self.scripts.strip():
            return {"combat.rounds": uncapped}
        if self.is_kept:
            entries = entries_in(read_text(old)) if old.exists() else {}
            return {p: entry for p, entry in entries.items() if p.partition(".")[0] in sections}
        if not self.is_starter:
            return {f"{section}.*": {"stated": self.file.name[-500:]} for section in sections}
        starter = {f"{section}.*": {"assumed": self.title} for section in sections}
        return starter | ({} if self.values["combat.rounds"] else {"combat.rounds": uncapped})

    def text_with(self, stats: Mapping[str, Mapping[str, Any]]) -> str:
        """Its own text, comments and all, declaring these stats and no others."""
        document = tomlkit.parse(self.text)
        for key in _HEADING:
            document.pop(key, None)
        if "stats" not in document:
            document["stats"] = tomlkit.table()
        declared: Any = document["stats"]
        as_written = parse_toml(self.text, "").get("stats", {})
        # A starter's stats are written anew, in the order of the table's columns.
        for name in [name for name in as_written if self.is_starter or name not in stats]:
            del declared[name], as_written[name]
        for name in (name for name in stats if stats[name] != as_written.get(name)):
            declared[name] = tomlkit.value(toml_text.value(stats[name]))
        price = _PRICE.format(toml_text.value(self.price)) if self.sums_price else ""
        return tomlkit.dumps(document) + price
