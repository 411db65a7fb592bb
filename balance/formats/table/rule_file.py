"""The rule that a written game starts from: a starter, or a file of the designer's own."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import tomlkit

from balance.design.design import as_id
from balance.design.errors import BadInput, at, bad_input, quote, suggest
from balance.design.features import Features
from balance.design.validation import schema_of
from balance.formats.format import ImportOptions
from balance.store.game_files import Heading
from balance.store.kept_sources import entries_in
from balance.store.starters import starters
from balance.store.text import display, parse_toml, read_text, read_toml
from balance.systems.written import reads

WRITTEN = "written"
# A game's rules.toml or a variant may serve as a rule, less these.
_HEADING = ("format", "says", *Heading.model_fields)


@dataclass(frozen=True)
class RuleFile:
    """`values` has its rules by path, and `stats` its `[stats]` as they were written.

    One that `is_kept` is the rule of the game that is being imported again.
    """

    file: Path
    text: str
    values: Mapping[str, Any]
    stats: Mapping[str, Mapping[str, Any]]
    is_kept: bool = False

    @classmethod
    def named(cls, features: Features, rule: str | PathLike[str]) -> "RuleFile":
        file = starters().get(as_id(fspath(rule)).replace("_", "-")) or Path(rule)
        if file.suffix.lower() != ".toml" and not file.is_file():
            hint = f"{suggest(fspath(rule), starters())} Or give a .toml file of your own."
            raise bad_input("--rule", f"no starter rule {quote(fspath(rule))}", hint)
        text = read_text(file)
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
        sections = dict.fromkeys(path.partition(".")[0] for path in self.values)
        if self.is_kept:
            entries = entries_in(read_text(old)) if old.exists() else {}
            return {p: entry for p, entry in entries.items() if p.partition(".")[0] in sections}
        if not self.is_starter:
            return {f"{section}.*": {"stated": self.file.name[-500:]} for section in sections}
        uncapped = {"value": 0, "derived": "a fight goes on to the end"}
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
        for name in self.stats.keys() - stats.keys():
            del declared[name]
        for name in (name for name in stats if name not in self.stats):
            entry = tomlkit.inline_table()
            entry.update(stats[name])
            declared[name] = entry
        return tomlkit.dumps(document)


def rule_for(features: Features, options: ImportOptions, old_rules: Path) -> RuleFile | None:
    """The rule asked for, or else that of a written game which is imported again."""
    if options.rule is not None:
        if options.system not in (None, WRITTEN):
            cause = f"a rule makes a written game, not a {options.system} one"
            raise bad_input("--rule", cause, "Leave out --system.")
        return RuleFile.named(features, options.rule)
    if options.system in (None, WRITTEN) and old_rules.exists():
        with suppress(BadInput):
            if read_toml(old_rules).get("system") == WRITTEN:
                return replace(RuleFile.named(features, old_rules), is_kept=True)
    if options.system == WRITTEN:
        hint = f"Add --rule with a .toml file, or one of: {', '.join(starters())}."
        raise bad_input("--system", "a written game needs a rule", hint)
    return None
