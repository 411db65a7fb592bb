"""A game's combat rules: how a fight goes, its settings, and what modifies it."""

from dataclasses import replace

from balance.analysis.roster.cards.roster import sources_table
from balance.analysis.roster.rulebook import Rulebook
from balance.combat.outcome import Stage
from balance.design.numbers import plural
from balance.render.blocks import Block, Card, Fold, Table, Text, card
from balance.render.common import marked

_SHOWN_OPEN, _MOST_LINES = 10, 150


@card.register
def _(book: Rulebook) -> Card:
    settings = []
    for section, noun in (("combat.", "setting"), ("rulings.", "ruling")):
        if paths := tuple(path for path in book.settings.paths if path.startswith(section)):
            table = sources_table(replace(book.settings, paths=paths))
            opened = noun == "setting" and len(paths) <= _SHOWN_OPEN
            settings.append(Fold(plural(len(paths), noun), [table], opened))
    effects = (_effects(book, stage) for stage in book.effects)
    return Card("How a fight goes", [Text(book.design.system.terms.says), *settings, *effects])


def _effects(book: Rulebook, stage: Stage) -> Block:
    steps, more = stage.steps[:_MOST_LINES], len(stage.steps) - _MOST_LINES
    lines = [[marked(step.says, book.design.basis(step.paths))] for step in steps]
    table = Table([""], [*lines, *[f"And {more:,} more, in rules.toml."] * (more > 0)])
    return Fold(f"{stage.title} ({len(stage.steps):,})", [table], len(steps) <= _SHOWN_OPEN)
