"""Fitting the shipped notebooks to a game other than the one whose examples they use.

A need is a section or path of the rules, `variant:NAME`, `showcase` for that variant, or
`only:GAME`. A cell may be tagged `only:GAME` or `needs:NEED`. A notebook's metadata may list its
`needs`, each with the words for a game that lacks it.
"""

import json
import re
from collections.abc import Collection, Mapping
from typing import Any

from balance.store.workspace import bundled

_ONLY, _NOT, _NEEDS = "only:", "not:", "needs:"
# Where a widget's controls start; without it, they start on the game's first unit.
_FIRST_UNIT = re.compile(r'drag="[^"]*"|(?<=controls\.cards\()"[^"]*"')


def lacking(notebook: Mapping[str, Any], game: str, has: Collection[str]) -> str | None:
    """The words for the first thing that a notebook needs and a game does not have."""
    needs = notebook.get("metadata", {}).get("balance", {}).get("needs", {})
    return next((words for need, words in needs.items() if need not in {*has, _ONLY + game}), None)


def fitted_cells(notebook: Mapping[str, Any], game: str, has: Collection[str]) -> list[Any]:
    """The cells that suit a game."""
    return [cell for cell in notebook["cells"] if _suits(cell, game, has)]


def _suits(cell: Mapping[str, Any], game: str, has: Collection[str]) -> bool:
    tags = cell.get("metadata", {}).get("tags", ())
    only = [tag for tag in tags if tag.startswith(_ONLY)]
    needs = (tag.removeprefix(_NEEDS) for tag in tags if tag.startswith(_NEEDS))
    is_for_it = (not only or _ONLY + game in only) and _NOT + game not in tags
    return is_for_it and all(need in has for need in needs)


def features(rule_paths: Collection[str], variants: Collection[str], showcase: str) -> set[str]:
    """The needs that a game meets."""
    sections = (path.partition(".")[0] for path in rule_paths)
    named = (f"variant:{name}" for name in variants)
    needs = {*rule_paths, *sections, *named}
    return needs | {"showcase"} if showcase in variants else needs


def for_new_game(game: str, has: Collection[str]) -> dict[str, str]:
    """The text of each numbered notebook, that suits a game, set to load it."""
    texts = {}
    for file in sorted(bundled().glob("notebooks/[0-9]*.ipynb")):
        notebook = json.loads(file.read_text(encoding="utf-8"))
        if lacking(notebook, game, has):
            continue
        notebook["cells"] = fitted_cells(notebook, game, has)
        loading = f"balance.load({json.dumps(game, ensure_ascii=False)})"
        for cell in notebook["cells"]:
            lines = (line.replace("balance.load()", loading) for line in cell["source"])
            cell["source"] = [_FIRST_UNIT.sub("", line) for line in lines]
        texts[file.name] = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
    return texts
