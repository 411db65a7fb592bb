"""Finding games and notebooks: in the nearest workspace first, then among the bundled ones."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from balance.core.errors import unknown
from balance.files.text import os_fault

FOLDERS = ("notebooks", "rules", "data")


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

    def _find(self, pattern: str) -> list[Path]:
        """Matches, with the workspace's own last so that they win."""
        roots = [bundled(), *filter(None, [self.root])]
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

    def notebooks(self) -> list[Path]:
        """The numbered notebooks, which make up the report."""
        own = sorted(self.root.glob("notebooks/[0-9]*.ipynb")) if self.root else []
        return own or sorted(bundled().glob("notebooks/[0-9]*.ipynb"))


def _named(name: str, known: Iterable[str], kind: str) -> str:
    """Names are looked up, never joined to a path, so none can lead outside the workspace."""
    names = sorted(known)
    matches = [one for one in names if one.casefold() == name.strip().casefold()]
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
