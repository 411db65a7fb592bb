"""Finding games and notebooks: in the nearest workspace first, then among the bundled ones."""

import os
import re
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from balance.design.errors import BadInput, bad_input, quote, unknown
from balance.design.features import Features
from balance.store.selection import DEFAULT_GAME
from balance.store.text import REPLACE_HINT, display, os_fault

FOLDERS = ("notebooks", "rules", "data")
SHIPPED_GAMES = (DEFAULT_GAME, "another-world", "grid-wargame")
_LONGEST_NAME = 120


def bundled() -> Path:
    """The shipped workspace: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / "_bundled" if (package / "_bundled").is_dir() else package.parent


def is_workspace(folder: Path) -> bool:
    """Whether a folder holds a game or variants. A wheel's own copy does not count."""
    holds_games = any(folder.glob("rules/*/rules.toml")) or any(folder.glob("rules/*/variants"))
    return holds_games and folder.name != "_bundled"


def nearest(start: Path | None = None) -> Path | None:
    """The nearest workspace at or above a folder."""
    here = (start or Path.cwd()).resolve()
    return next(filter(is_workspace, (here, *here.parents)), None)


@dataclass(frozen=True)
class Workspace:
    """`root` is None when there is only what the package carries."""

    root: Path | None
    features: Features

    def _find(self, pattern: str) -> list[Path]:
        """Matches, with the workspace's own last so that they win."""
        # Saving a variant outside any workspace starts one.
        roots = [bundled(), *filter(None, [self.root or nearest()])]
        return [path for root in roots for path in sorted(root.glob(pattern))]

    def games(self) -> dict[str, Path]:
        """Each game's name, and the workspace that holds it."""
        return {path.parent.name: path.parents[2] for path in self._find("rules/*/rules.toml")}

    def game(self, name: str) -> tuple[str, Path]:
        games = self.games()
        found = _named(name, games, "game")
        return found, games[found]

    def variants(self, game: str) -> dict[str, Path]:
        files = self._find("rules/*/variants/*.toml")
        return {path.stem: path for path in files if path.parents[1].name == game}

    def variant(self, game: str, name: str) -> Path:
        variants = self.variants(game)
        return variants[_named(name, variants, "variant")]

    def new_variant(self, game: str, name: str, *, force: bool = False) -> Path:
        """Where a variant is to be saved. Outside any workspace, that is the current folder."""
        name = _file_name(name, "variant")
        folder = (self.root or nearest() or Path.cwd()) / "rules" / game / "variants"
        # Names that differ only in case are one name: on many disks they are one file.
        same = [f for known, f in self.variants(game).items() if _folded(known) == _folded(name)]
        own = [file for file in same if file.parent == folder]
        taken = next((file for file in own if file.stem == name), next(iter(own or same), None))
        file = folder / (taken.name if taken else f"{name}.toml")
        if (taken or file.is_symlink()) and not force:
            raise name_taken(taken or file)
        vet_place(file, file.parents[3])
        return file

    def new_game(self, name: str, *, force: bool = False) -> tuple[str, Path]:
        """A new game's name and workspace. Outside any workspace, that is the current folder."""
        name, root = _file_name(name, "game"), self.root or nearest() or Path.cwd()
        folders = (path for part in ("rules", "data") for path in root.glob(f"{part}/*/*.*"))
        same = [
            known
            for known in (*self.games(), *(p.parent.name for p in folders))
            if _folded(known) == _folded(name)
        ]
        name = same[0] if same else name
        # A folder of claims would outlive the units that it is about.
        if _folded(name) in SHIPPED_GAMES or (root / "data" / name / "claims").exists():
            hint = "Choose another name, or lay the table over that game with --save."
            raise bad_input(
                "", f"the game {quote(name)} already exists and cannot be replaced", hint
            )
        if same and not force:
            raise bad_input("", f"the game {quote(name)} already exists", REPLACE_HINT)
        return name, root

    def notebooks(self, game: str = DEFAULT_GAME) -> list[Path]:
        """The numbered notebooks of the report. A game's own replace their namesakes."""

        def numbered(folder: str) -> dict[str, Path]:
            roots = filter(None, (self.root, bundled()))
            found = (list((root / folder).glob("[0-9]*.ipynb")) for root in roots)
            return {path.name: path for path in next(filter(None, found), [])}

        paths = numbered("notebooks") | numbered(f"notebooks/{game}")
        return [paths[name] for name in sorted(paths)]


def name_taken(file: Path) -> BadInput:
    return bad_input(display(file), f"the variant {quote(file.stem)} already exists", REPLACE_HINT)


def _folded(name: str) -> str:
    return normalize("NFC", name).casefold()


def _file_name(name: str, kind: str) -> str:
    """A name that is one plain file name on every system."""
    name = normalize("NFC", name.strip())
    if name.casefold().endswith(".toml"):
        hint = 'Leave out ".toml".'
    elif not re.fullmatch(r"\w([\w .+-]*[\w+])?", name):
        hint = 'Use letters, digits and hyphens, as in "squared-retuned".'
    elif len(name.encode()) > _LONGEST_NAME:
        hint = "Choose a shorter name."
    elif re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", name.casefold()):
        hint = "Windows keeps it for a device, so choose another."
    else:
        return name
    raise bad_input("", f"{quote(name)} cannot name a {kind}", hint)


def vet_place(file: Path, root: Path) -> None:
    place, shipped = display(file.parent) + f"/{file.name}", bundled()
    if shipped.name == "_bundled" and file.resolve().is_relative_to(shipped):
        hint = "Run `balance init DIR`, and work in that folder."
        raise bad_input(place, "it is inside the installed package", hint)
    if not file.resolve().is_relative_to(root.resolve()):
        raise bad_input(place, "it is a link to outside the workspace", "Choose another name.")
    if file.exists() and not file.is_file():
        raise bad_input(place, "it is not a file", "Choose another name.")
    folder = next(folder for folder in file.parents if folder.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        hint = "Check the path and its permissions."
        raise bad_input(display(folder), "it is not a folder that can be written to", hint)


def _named(name: str, known: Iterable[str], kind: str) -> str:
    """Names are looked up, never joined to a path, so none can lead outside the workspace."""
    names = sorted(known)
    matches = [one for one in names if _folded(one) == _folded(name.strip())]
    if not matches:
        raise unknown(kind, name, names)
    return name if name in matches else matches[0]


def init(folder: Path, parts: Iterable[str] = FOLDERS) -> tuple[list[Path], list[Path]]:
    """Copy the bundled files that `folder` lacks. Returns the files written and those kept."""
    written, kept = [], []
    for source in sorted(path for part in parts for path in (bundled() / part).rglob("*")):
        relative = source.relative_to(bundled())
        if not source.is_file() or any(part.startswith(".") for part in relative.parts):
            continue
        target = folder / relative
        if target.exists() or target.is_symlink():
            kept.append(relative)
            continue
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with source.open("rb") as original, target.open("xb") as copy:
                shutil.copyfileobj(original, copy)
        except OSError as error:
            raise os_fault(target, "write", error) from None
        written.append(relative)
    return written, kept
