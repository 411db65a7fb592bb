"""Importing over an imported game: new numbers, with what was written by hand kept."""

import json
import re
import tempfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import tomlkit

from balance.claims.check import Check, check
from balance.design.design import Design
from balance.design.errors import BadInput, BalanceError
from balance.design.features import Features
from balance.design.own_stats import NUMBERS, StatRules
from balance.design.schema import flatten
from balance.store import kept_sources, toml_text
from balance.store.game_files import GameFiles, read_game
from balance.store.import_record import ImportRecord, unit_fields
from balance.store.kept_sources import EARLIER
from balance.store.starter_claims import starter_claims
from balance.store.text import parse_toml, read_text, write_all


@dataclass(frozen=True)
class Refresh:
    """`fresh` has the roster, sources and rules of a new game, by path from `root`.

    The old rules stay, and gain the new stats. An import that brings rules of its own gives
    `carried`, which makes the new rules from the old, and `is_untouched`, which tells whether
    all that this drops is as an import wrote it.
    """

    features: Features
    root: Path
    name: str
    fresh: Mapping[str, str]
    warn: Callable[[str], None]
    carried: Callable[[str], str] | None = None
    is_untouched: Callable[[str], bool] | None = None

    @property
    def rules(self) -> str:
        return f"rules/{self.name}/rules.toml"

    @property
    def roster(self) -> str:
        return f"data/{self.name}/roster.json"

    @property
    def sources(self) -> str:
        return f"data/{self.name}/sources.toml"

    @property
    def claims(self) -> str:
        return f"data/{self.name}/claims.toml"

    @cached_property
    def old(self) -> dict[str, str]:
        paths = (self.claims, self.roster, self.sources, self.rules)
        return {path: read_text(self.root / path) for path in paths if (self.root / path).exists()}

    @cached_property
    def record(self) -> ImportRecord | None:
        with suppress(BadInput):
            return ImportRecord.read(self.root, self.name)
        return None

    @cached_property
    def before(self) -> GameFiles | None:
        """The old game, if it loads. A slip in its claims does not count against it."""
        with suppress(BalanceError):
            return self._loaded({p: text for p, text in self.old.items() if p != self.claims})
        return None

    def files(self) -> tuple[dict[str, str], Design]:
        """The files to write, and the game that they hold. What cannot stay is set aside."""
        if not self.old:
            design = self._loaded(self.fresh).design
            return {self.claims: starter_claims(design), **self.fresh}, design
        files, design = self._with_old_rules() or self._with_new_rules()
        if self._overrules_roster(files[self.roster]):
            files = self._set_aside(self.roster, "differs from the last import's") | files
        return self._claims_for(files, design) | files, design

    def _with_old_rules(self) -> tuple[dict[str, str], Design] | None:
        if not (before := self.before):
            return None
        stats = self._stats_without_columns()
        old = self.old[self.rules]
        rules = self.carried(old) if self.carried else self._rules_with(stats)
        outdated = self._outdated_sources(rules) if self.carried else []
        files = {
            self.roster: self._roster_with(stats, before.design),
            self.sources: self._sources(stats, before.design, outdated),
            self.rules: rules,
        }
        try:
            design = self._loaded(files).design
        except BalanceError:
            return None
        if outdated:
            why = f"vouched for rules that have changed ({', '.join(outdated)})"
            files = self._set_aside(self.sources, why) | files
        if stats:
            self.warn(
                f"The table has no column for {', '.join(stats)}, so units keep the values they "
                "had, and new units have 0. If one was renamed, say so with --column."
            )
        if not self.carried:
            self.warn("Kept the game's rules.")
        elif self.is_untouched and not self.is_untouched(old):
            files = self._set_aside(self.rules, "was edited, and gives way to new rules") | files
        return files, design

    def _with_new_rules(self) -> tuple[dict[str, str], Design]:
        files = dict(self.fresh)
        if self.before:
            gone = self._gone(self.before.design)
            files[self.sources] = kept_sources.sources_text(files[self.sources], "", gone)
        design = self._loaded(files).design
        why = "does not suit this import" if self.before else "is part of a game that does not load"
        for path in (self.sources, self.rules):
            if path in self.old:
                files = self._set_aside(path, why) | files
        return files, design

    def _stats_without_columns(self) -> list[str]:
        """The stats that stay although the table lacks them: added by hand, or still in use."""
        if self.carried:
            return []
        rules, fresh = (parse_toml(files[self.rules], "") for files in (self.old, self.fresh))
        declared = rules.pop("stats", {})
        imported = set[str]().union(*self.record.units.values()) if self.record else set()
        variants = self.root.glob(f"rules/{self.name}/variants/*.toml")
        uses = [str(flatten(rules)), self.old.get(self.claims, ""), *map(read_text, variants)]
        uses += self._sources_by_hand
        words = set(re.findall(r"\w+", " ".join(uses).casefold()))
        return [
            stat
            for stat in declared
            if stat not in fresh.get("stats", {})
            and (stat not in imported or stat.casefold() in words)
        ]

    def _rules_with(self, kept: Iterable[str]) -> str:
        """The old rules, comments and all, declaring the new table's columns too."""
        fresh = parse_toml(self.fresh[self.rules], "").get("stats", {})
        document = tomlkit.parse(self.old[self.rules])
        declared: Any = document.get("stats", {})
        old = parse_toml(self.old[self.rules], "").get("stats", {})
        for stat in old.keys() & fresh.keys():
            was, now = (StatRules(**stats[stat]).named(stat).kind for stats in (old, fresh))
            # Whole numbers fit any kind of number that the designer has chosen.
            if was != now and not (now == "whole" and was in NUMBERS):
                declared[stat].pop("whole", None)
                declared[stat]["kind"] = now
        remarks = []
        for stat in (stat for stat in old if stat not in fresh and stat not in kept):
            # A table owns the comments down to the next header, whatever they are about.
            remarks += re.findall(r"^[ \t]*#.*\n?", declared[stat].as_string(), re.MULTILINE)
            del declared[stat]
        added = toml_text.document({"stats": {s: fresh[s] for s in fresh if s not in old}})
        parts = (tomlkit.dumps(document), "".join(remarks), added)
        return "\n\n".join(part.rstrip("\n") for part in parts if part) + "\n"

    def _roster_with(self, stats: list[str], before: Design) -> str:
        if not stats:
            return self.fresh[self.roster]
        document, known = json.loads(self.fresh[self.roster]), set(before.units)
        for unit in (unit for unit in document["units"] if unit["id"] in known):
            unit |= {stat: before.values[f"{unit['id']}.{stat}"] for stat in stats}
        return unit_lines(document)

    @cached_property
    def _sources_by_hand(self) -> dict[str, Any]:
        return kept_sources.by_hand(
            kept_sources.entries_in(self.old.get(self.sources, "")), self.record
        )

    def _outdated_sources(self, rules: str) -> list[str]:
        """The entries written by hand about rules that the new ones replace."""
        old, new = (flatten(parse_toml(text, "")) for text in (self.old[self.rules], rules))
        changed = [path for path in old | new if old.get(path) != new.get(path)]
        return [
            entry
            for entry in self._sources_by_hand
            if any(fnmatchcase(path, entry) for path in changed) and not entry.startswith("*")
        ]

    def _sources(self, stats: list[str], before: Design, outdated: list[str]) -> str:
        unvouched = {f"*.{stat}": {"assumed": EARLIER} for stat in stats}
        by_hand = {p: entry for p, entry in self._sources_by_hand.items() if p not in outdated}
        gone = {p: entry for p, entry in self._gone(before).items() if not by_hand.get(p)}
        kept = unvouched | by_hand | gone
        old = self.old.get(self.sources, "")
        return kept_sources.sources_text(self.fresh[self.sources], old, kept)

    def _gone(self, before: Design) -> dict[str, Any]:
        """A unit with an entry is one that claims may still name; they become unchecked."""
        present = unit_fields(self.fresh[self.roster])
        gone = (unit for unit in (*before.units, *sorted(before.absent)) if unit not in present)
        return {f"{unit}.*": {"stated": EARLIER} for unit in gone}

    def _overrules_roster(self, roster: str) -> bool:
        """Whether the table overrules a value or a unit that was typed into roster.json."""
        if not self.before:
            return self.roster in self.old
        if not self.record:
            return False
        new = unit_fields(roster)
        return any(
            value != self.record.units.get(unit, {}).get(field)
            and value != new.get(unit, {}).get(field)
            for unit, fields in unit_fields(self.old[self.roster]).items()
            for field, value in fields.items()
        )

    def _claims_for(self, files: Mapping[str, str], design: Design) -> dict[str, str]:
        """Starter claims are made anew. Any others stay, unless they would stop every check."""
        old = self.old.get(self.claims)
        if old is None or (self.before and old == starter_claims(self.before.design)):
            return {self.claims: starter_claims(design)}
        try:
            after = self._loaded({**files, self.claims: old})
            unchecked = _unchecked(check(after.design, after.book))
        except BadInput as error:
            why = f"cannot be read with this import ({error.faults[0].cause})"
            return self._set_aside(self.claims, why) | {self.claims: starter_claims(design)}
        self.warn("Kept the game's claims.")
        if unchecked:
            self.warn(f"These claims cannot be checked on the new units: {', '.join(unchecked)}.")
        return {}

    def _set_aside(self, path: str, why: str) -> dict[str, str]:
        spares = (f"{path}.{number}.bak" for number in count(1))
        spare = next(one for one in spares if not (self.root / one).exists())
        self.warn(f"The old {Path(path).name} {why}; it is kept as {spare}.")
        return {spare: self.old[path]}

    def _loaded(self, files: Mapping[str, str]) -> GameFiles:
        """The game read back from its own text, before anything in the workspace is touched."""
        with tempfile.TemporaryDirectory() as folder:
            write_all({Path(folder, path): text.encode() for path, text in files.items()})
            try:
                return read_game(self.features, Path(folder), self.name)
            except BadInput as error:
                # The user has no such folder, so the place starts at what is inside the file.
                inside = (replace(f, place=f.place.partition(", ")[2]) for f in error.faults)
                raise BadInput(*inside) from None


def unit_lines(document: Mapping[str, Any]) -> str:
    """A unit set with one unit to a line, so that it reads and diffs like a table."""
    head = "".join(f'  "{k}": {json.dumps(v)},\n' for k, v in document.items() if k != "units")
    lines = ",\n".join(f"    {json.dumps(unit, ensure_ascii=False)}" for unit in document["units"])
    return f'{{\n{head}  "units": [\n{lines}\n  ]\n}}\n'


def _unchecked(checked: Check) -> list[str]:
    """The claims that have a test, and now no value to put to it."""
    valueless = (one for one in checked.claims if one.computed is None and one.claim.test)
    return [one.id for one in valueless if one.verdict == "unchecked" and not one.claim.unchecked]
