"""Messages name command-line options. In a widget they name its controls, or Python's arguments."""

import re
from collections.abc import Mapping
from dataclasses import replace

from balance.render.blocks import Block, Card, Fold, Text

# Patterns and their replacements, applied in order.
Wording = Mapping[str, str]

IN_A_NOTEBOOK: Wording = {
    r"--json\b": "the result's as_json()",
    r"with --units\b": "with game.matchups(units=...)",
    r"--unit \(unit= in Python\)": "game.march(unit=...)",
}

IN_THE_UPLOAD_WIDGET: Wording = {
    r"Use --as NAME.*": "Press Preview as a new game.",
    r"replace it with --force( \(force=True in Python\))?": "tick Replace",
    r"lay the table over that game with --save": "open that game and preview the table on it",
    r"Leave out --sheet": "Clear the Sheet box",
    r"To start one: balance.*": "Choose written under Combat.",
    r"say with --column which": "say in the menus which",
    r'Say which: --column "(.*?)=.*?"': r'Say which in the menu of "\1"',
    r'add --column "([^"]*)=ignore"': r'leave out "\1" in its menu',
    r'^--column (".*?"):': r"Columns, \1:",
    r'--column "(.*?)"': r"\1 in the Columns box",
    r"with --column\b": "in the Columns box",
    r"--column\b": "Columns",
    r"with --player\b": "in the Player box",
    r"--player\b": "Player",
    r"--system\b": "Combat",
    **IN_A_NOTEBOOK,
}


def reworded(card: Card, wording: Wording) -> Card:
    return replace(card, blocks=[_block(block, wording) for block in card.blocks])


def _block(block: Block | None, wording: Wording) -> Block | None:
    if isinstance(block, Fold):
        return replace(block, blocks=[_block(inner, wording) for inner in block.blocks])
    if not isinstance(block, Text):
        return block
    text = block.text
    for pattern, words in wording.items():
        text = re.sub(pattern, words, text, flags=re.MULTILINE)
    return replace(block, text=text)
