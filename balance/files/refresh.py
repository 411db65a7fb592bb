"""Importing over an imported game: new numbers, with what was written by hand kept."""

import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError

from balance.claims.check import check
from balance.claims.starter import starter_claims
from balance.core.errors import BalanceError
from balance.files.game_files import GameFiles, read_game
from balance.files.text import parse_toml, read_text, write_all

_GONE = {"stated": "an earlier table"}


def refreshed(
    root: Path, name: str, fresh: Mapping[str, str], warn: Callable[[str], None]
) -> dict[str, str]:
    """The files to write, by path from `root`, given the roster, sources and rules of a new game.

    A game's own rules and claims stay if they suit the new roster. If not, they are set aside.
    """
    claims, sources = f"data/{name}/claims.toml", f"data/{name}/sources.toml"
    rules = f"rules/{name}/rules.toml"
    files = {claims: starter_claims(_loaded(fresh, name).design), **fresh}
    old = {
        path: read_text(root / path) for path in (claims, sources, rules) if (root / path).exists()
    }
    if len(old) == 3:
        with suppress(BalanceError, TOMLKitError):
            before = read_game(root, name).design
            kept = files | {rules: _with_stats(old[rules], fresh[rules])}
            present = parse_toml(fresh[sources], sources)
            gone = [unit for unit in before.units if unit not in present]
            sections = {path.partition(".")[0] for path in before.rule_paths}
            vouched = {k: v for k, v in parse_toml(old[sources], sources).items() if k in sections}
            # A unit with an entry is one that claims may still name; they become unchecked.
            kept[sources] += "\n" + tomlkit.dumps(vouched | {unit: {"*": _GONE} for unit in gone})
            del kept[claims]
            untouched = old[claims] == starter_claims(before)
            starter = starter_claims(_loaded(kept, name).design)
            kept = {claims: starter if untouched else old[claims], **kept}
            after = _loaded(kept, name)
            check(after.design, after.book)
            warn("Kept the game's rules" + ("." if untouched else " and claims."))
            return kept
    for path, text in old.items():
        spares = (f"{path}.{number}.bak" for number in count(1))
        files = {(spare := next(one for one in spares if not (root / one).exists())): text, **files}
        warn(f"The old {Path(path).name} does not suit this table; it is kept as {spare}.")
    return files


def _with_stats(old: str, fresh: str) -> str:
    """The old rules, comments and all, declaring the new table's extra columns."""
    document, stats = tomlkit.parse(old), parse_toml(fresh, "").get("stats", {})
    if parse_toml(old, "").get("stats", {}) != stats:
        document["stats"] = stats
    return tomlkit.dumps(document)


def _loaded(files: Mapping[str, str], name: str) -> GameFiles:
    """The game read back from its own text, before anything in the workspace is touched."""
    with tempfile.TemporaryDirectory() as folder:
        write_all({Path(folder, path): text.encode() for path, text in files.items()})
        return read_game(Path(folder), name)
