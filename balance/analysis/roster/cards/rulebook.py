"""A game's combat rules: how a fight goes, its settings, and what modifies it."""

from dataclasses import replace

from balance.analysis.roster.cards.roster import sources_table
from balance.analysis.roster.rulebook import Rulebook
from balance.combat.outcome import Stage
from balance.design.design import Design
from balance.design.numbers import plural
from balance.render.blocks import Block, Card, Cell, Code, Fold, Table, Text, card
from balance.render.common import marked, value_cell

_SHOWN_OPEN, _MOST_LINES = 10, 150
_SCRIPTS = {"combat.opening": "Before the first round", "combat.round": "Each round"}


@card.register
def _(book: Rulebook) -> Card:
    design, blocks = book.design, list[Block]()
    scripts = [path for path in _SCRIPTS if path in book.settings.paths]
    for path in scripts:
        source = design.source(path)
        lines = enumerate(design.values[path].rstrip().splitlines(), 1)
        blocks += [
            Text(f"{_SCRIPTS[path]} ({path}, {source.provenance}: {source.reference})", "heading"),
            Code([f"{number:>4}  {line}" for number, line in lines]),
        ]
    others = [path for path in book.settings.paths if path not in scripts]
    for section, noun in (("combat.", "setting"), ("rulings.", "ruling")):
        if paths := tuple(path for path in others if path.startswith(section)):
            table = sources_table(replace(book.settings, paths=paths))
            opened = noun == "setting" and len(paths) <= _SHOWN_OPEN
            blocks.append(Fold(plural(len(paths), noun), [table], opened))
    blocks += [_table(design, name) for name in design.tables("tables")]
    blocks += [_effects(book, stage) for stage in book.effects]
    return Card("How a fight goes", [Text(design.system.terms.says), *blocks])


def _table(design: Design, name: str) -> Block:
    """A grid, with an entry's last key across and any others down."""
    start, grid = f"tables.{name}.", dict[str, dict[str, Cell]]()
    for path in (path for path in design.rule_paths if path.startswith(start)):
        row, _, column = path.removeprefix(start).rpartition(".")
        grid.setdefault(row, {})[column] = value_cell(design, path)
    columns = dict.fromkeys(column for cells in grid.values() for column in cells)
    lines: list[list[Cell | str]] = [
        [row, *(cells.get(column, "") for column in columns)] for row, cells in grid.items()
    ]
    table = Table(["", *(f">{column}" for column in columns)], lines[:_MOST_LINES])
    return Fold(f"The table {name}", [table], len(lines) <= _SHOWN_OPEN)


def _effects(book: Rulebook, stage: Stage) -> Block:
    steps, more = stage.steps[:_MOST_LINES], len(stage.steps) - _MOST_LINES
    lines = [[marked(step.says, book.design.basis(step.paths))] for step in steps]
    table = Table([""], [*lines, *([f"And {more:,} more, in rules.toml."] if more > 0 else [])])
    return Fold(f"{stage.title} ({len(stage.steps):,})", [table], len(steps) <= _SHOWN_OPEN)
