"""Importing over an imported game: new numbers, with what was written by hand kept."""

import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError

from balance.claims.check import check
from balance.claims.starter import starter_claims
from balance.design.design import Design
from balance.design.errors import BadInput, BalanceError
from balance.design.features import Features
from balance.store.game_files import GameFiles, read_game
from balance.store.text import parse_toml, read_text, write_all

_GONE = {"stated": "an earlier import"}


def refreshed(
    features: Features,
    root: Path,
    name: str,
    fresh: Mapping[str, str],
    warn: Callable[[str], None],
    carried: Callable[[str], str],
    is_spent: Callable[[str], bool] | None,
) -> tuple[dict[str, str], Design]:
    """The files to write, by path from `root`, given the roster, sources and rules of a new game.

    A game's own rules and claims stay if they suit the new roster. If not, they are set aside.
    `carried` makes the new rules from the old. An import that brings rules of its own gives
    `is_spent`, which tells whether all that `carried` drops is as an import wrote it.
    """
    claims, sources = f"data/{name}/claims.toml", f"data/{name}/sources.toml"
    rules = f"rules/{name}/rules.toml"
    old = {
        path: read_text(root / path) for path in (claims, sources, rules) if (root / path).exists()
    }

    def set_aside(path: str, why: str) -> dict[str, str]:
        spares = (f"{path}.{number}.bak" for number in count(1))
        spare = next(one for one in spares if not (root / one).exists())
        warn(f"The old {Path(path).name} {why}; it is kept as {spare}.")
        return {spare: old[path]}

    if len(old) == 3:
        with suppress(BalanceError, TOMLKitError):
            before = read_game(features, root, name).design
            kept = {**fresh, rules: carried(old[rules])}
            present = parse_toml(fresh[sources], sources)
            gone = [unit for unit in before.units if unit not in present]
            sections = {path.partition(".")[0] for path in before.rule_paths} - present.keys()
            vouched = {k: v for k, v in parse_toml(old[sources], sources).items() if k in sections}
            # A unit with an entry is one that claims may still name; they become unchecked.
            kept[sources] += "\n" + tomlkit.dumps(vouched | {unit: {"*": _GONE} for unit in gone})
            untouched = old[claims] == starter_claims(before)
            text = (
                starter_claims(_loaded(features, kept, name).design) if untouched else old[claims]
            )
            kept = {claims: text, **kept}
            after = _loaded(features, kept, name)
            check(after.design, after.book)
            if is_spent is None:
                warn("Kept the game's rules" + ("." if untouched else " and claims."))
            elif not untouched:
                warn("Kept the game's claims.")
            if is_spent and not is_spent(old[rules]):
                kept = set_aside(rules, "was edited, and gives way to the map's rules") | kept
            return kept, after.design
    design = _loaded(features, fresh, name).design
    files = {claims: starter_claims(design), **fresh}
    for path in old:
        files = set_aside(path, "does not suit this import") | files
    return files, design


def _loaded(features: Features, files: Mapping[str, str], name: str) -> GameFiles:
    """The game read back from its own text, before anything in the workspace is touched."""
    with tempfile.TemporaryDirectory() as folder:
        write_all({Path(folder, path): text.encode() for path, text in files.items()})
        try:
            return read_game(features, Path(folder), name)
        except BadInput as error:
            # The user has no such folder, so the place starts at what is inside the file.
            inside = (replace(f, place=f.place.partition(", ")[2]) for f in error.faults)
            raise BadInput(*inside) from None
