"""Reading a table as a written game: every column is a stat, and a rule is found to suit them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

from balance.design.errors import BadInput, Fault, quote
from balance.design.features import Features
from balance.design.own_stats import NUMBERS
from balance.design.schema import flatten, shown
from balance.design.stats import is_number
from balance.design.validation import schema_of
from balance.formats.format import ImportOptions
from balance.formats.table import fitting, own_columns, stat_words, units
from balance.formats.table.cells import has_number
from balance.formats.table.columns import IGNORE, Column, Layout, ask
from balance.formats.table.fitting import Fit
from balance.formats.table.grid import Grid, key
from balance.formats.table.new_units import TableUnits, roster_of
from balance.formats.table.own_columns import StatCells
from balance.formats.table.prices import COST, with_prices
from balance.formats.table.reading import Reader
from balance.formats.table.rule_file import WRITTEN, RuleFile
from balance.formats.table.worded import in_plain_numbers, with_guesses

HITS = "hits"


@dataclass(frozen=True)
class OwnTable:
    """A table under its own headers. If it has several `resources`, their sum is the price."""

    file: str
    reader: Reader
    layouts: Sequence[Layout]
    cells: Mapping[str, StatCells]
    resources: Sequence[str]

    @property
    def chosen(self) -> set[str]:
        return set(self.reader.dialect.chosen.values())

    def doubts(self, fit: Fit) -> list[Fault]:
        """Two columns whose headers are one word, where the rule would read one of them."""
        faults = []
        for stat, column in fit.columns.items():
            first = self.cells[column].header
            same = next((one for one in stat_words.ONE_WORD if key(first) in one), (key(first),))
            for other, its in self.cells.items():
                is_twin = other != column and key(re.sub(r" \(\d+\)$", "", its.header)) in same
                if is_twin and its.is_numeric and not {column, other} & self.chosen:
                    cause = f"both {quote(first)} and {quote(its.header)} could mean {stat}"
                    faults.append(ask(self.file, cause, "Rename one, or add", {its.header: IGNORE}))
        return faults


def own_table(
    features: Features,
    file: str,
    grids: Sequence[Grid],
    options: ImportOptions,
    rule: RuleFile | None = None,
) -> OwnTable:
    """`rule` is one whose names for stats are settled, as a starter's are not."""
    schema, read = schema_of(features, WRITTEN), rule.reads if rule else []
    wanted = {*options.kinds, *(rule.stats if rule else ()), *read}
    dialect = own_columns.dialect_of(schema.system.sheet, options.columns, wanted, read)
    reader = Reader(schema, dialect)
    layouts = [
        _named(one, reader) for one in units.layouts_of(grids, reader, options.columns, file)
    ]
    layouts, resources = with_prices(layouts, dialect)
    layouts = [in_plain_numbers(layout, schema) for layout in layouts]
    return OwnTable(file, reader, layouts, own_columns.cells_by_stat(layouts), resources)


def _named(layout: Layout, reader: Reader) -> Layout:
    chosen = reader.dialect.chosen

    def is_in_doubt(column: Column) -> bool:
        """Gold may be the cost or one resource of several, and Health may be High or Low."""
        if column.field == HITS and key(column.header) not in chosen:
            texts = layout.body(column)
            return not any(has_number(text) or text.startswith("#") for text in texts)
        is_the_one = key(column.header) == COST and [*chosen.values()].count(COST) < 2
        return column.field == COST and not is_the_one

    columns = (replace(c, field="") if is_in_doubt(c) else c for c in layout.columns)
    layout = own_columns.with_hits(replace(layout, columns=tuple(columns)))
    taken = {*own_columns.TAKEN, *chosen.values()}
    return own_columns.with_own_names(layout, taken, lambda _: True)


def written_units(
    table: OwnTable, rule: RuleFile | None, kinds: Mapping[str, str], hits: int | None
) -> TableUnits:
    """Each stat has the kind that the rule or `kinds` gives it, or else that its cells show.

    Unless the rule is the designer's own file, a cell such as "700/800" is guessed at. With `hits`,
    a unit that has none is assumed to have those.
    """
    reader, read = table.reader, rule.reads if rule else []
    declared = rule.stats if rule else {s: {"says": s, "kind": k} for s, k in kinds.items()}
    scripts = rule.scripts if rule else ""
    present = {
        stat: own_columns.entry(
            stat, its, is_read=stat in (*read, *table.resources), scripts=scripts
        )
        for stat, its in sorted(table.cells.items(), key=lambda item: item[0] != COST)
        if stat != HITS
    }
    optional = {stat: entry for stat, entry in declared.items() if "default" in entry}
    stats = {stat: declared.get(stat, entry) for stat, entry in present.items()} | optional
    if rule and rule.is_kept:
        # A column that no fight reads takes whatever it now holds.
        stats |= {stat: entry for stat, entry in present.items() if stat not in read}
    layouts = [own_columns.with_storable_text(layout, stats) for layout in table.layouts]
    if not rule or rule.is_starter or rule.is_kept or not rule.scripts.strip():
        kind = {stat: entry.get("kind", "whole") for stat, entry in stats.items()}
        numeric = {HITS, *(stat for stat in kind if kind[stat] in (*NUMBERS, "dice"))}
        dice = [stat for stat in kind if kind[stat] == "dice"]
        layouts = [with_guesses(layout, numeric, dice) for layout in layouts]
    reader.schema = reader.schema.declaring(flatten({"stats": stats}))
    rows = units.unit_rows(layouts, reader)
    roster = roster_of(rows, reader, table.file, {HITS: hits} if hits else {})
    guessed: dict[str, Any] = {HITS: hits} if hits and HITS not in table.cells else {}
    guessed |= {stat: entry["default"] for stat, entry in optional.items() if stat not in present}
    if told := ", ".join(
        f"{s} {shown(value)}" for s, value in guessed.items() if value or is_number(value)
    ):
        reader.warn(f"For want of a column, every unit is assumed to have {told}.")
    return TableUnits(table.file, reader, layouts, rows, stats, roster)


def fitted_rule(table: OwnTable, fit: Fit) -> RuleFile:
    if not any(layout.faults for layout in table.layouts):
        vet_needs(fit.rule, fit.missing, table, fit.columns.values())
    if doubts := table.doubts(fit):
        raise BadInput(*(fault for layout in table.layouts for fault in layout.faults), *doubts)
    return fitting.fitted(fit, table.cells)


def vet_needs(
    rule: RuleFile, missing: Sequence[str], table: OwnTable, used: Iterable[str] = ()
) -> None:
    """Refuse a table that lacks a column which the rule reads, naming every one."""
    taken = {HITS, COST, *rule.reads, *used}
    spare = {stat: its.header for stat, its in table.cells.items() if stat not in taken}
    others = f" Its other columns are {', '.join(list(spare.values())[:30])}." * bool(spare)
    faults = []
    for stat in missing:
        means = rule.stats.get(stat, {}).get("means")
        cause = f"{rule.title} needs a column for {stat}" + (f" ({means})" if means else "")
        alike = [
            one for word in stat_words.MEANINGS.get(stat, ()) for one in spare if key(one) == word
        ]
        if near := alike or get_close_matches(stat, spare, n=1):
            faults.append(
                ask(table.file, cause, "Add it, or name yours:", {spare.pop(near[0]): stat})
            )
        else:
            hint = "Add it, or say with --column which of yours it is."
            faults.append(Fault(table.file, cause, hint))
    if faults:
        raise BadInput(*faults[:-1], replace(faults[-1], suggestion=faults[-1].suggestion + others))
