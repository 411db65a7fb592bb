"""Questions about whether the claims hold."""

from __future__ import annotations

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from balance.store.game import StoredGame

if TYPE_CHECKING:
    from balance.claims.check import Check
    from balance.claims.worked import Worked
    from balance.formats.markdown.printed import PrintedFigures


def check(game: StoredGame, *only: str, campaigns: bool = False) -> Check:
    """Judge every claim and law, or only the claims with a given id, topic or source.

    Claims on played campaigns are slow, and are skipped without `campaigns`.
    """
    from balance.claims.check import check

    return check(game.design, replace(game.book, plays=campaigns), *only)


def worked(game: StoredGame, *only: str) -> Worked:
    """The claims with a given id, topic or source, each beside its step of the whole working."""
    from balance.claims.worked import worked

    return worked(game.design, game.book, *only)


def check_documents(
    game: StoredGame, *files: str | PathLike[str], fix: bool = False
) -> PrintedFigures:
    """Find the stale figures that Markdown files tag, and with `fix` reprint them."""
    from balance.formats.markdown.documents import check_documents

    return check_documents(game.design, game.book, [Path(file) for file in files], fix=fix)
