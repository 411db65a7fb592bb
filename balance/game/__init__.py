"""The facade that notebooks and commands use. Each module adds one topic's methods to `Game`."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from balance.analysis.diff.diff import diff
from balance.analysis.diff.summary import Summary
from balance.design.errors import BadInput, bad_input
from balance.formats.imported import Imported
from balance.game.desk import Desk
from balance.game.economy import Economy
from balance.game.metagame import Metagame
from balance.game.point_buy import PointBuy
from balance.game.purchases import Purchases
from balance.game.questions import Questions
from balance.game.retuning import Retuning
from balance.game.structures import Building
from balance.game.sweeps import Sweeps
from balance.game.tables import Tables
from balance.store.game_files import read_game
from balance.store.selection import Selection
from balance.store.text import display
from balance.store.workspace import Workspace, nearest

if TYPE_CHECKING:
    from balance.apps.widgets.controls import Controls


class Game(
    Questions, Economy, Tables, Retuning, Desk, Metagame, Sweeps, Building, Purchases, PointBuy
):
    """Rules, a roster and claims. A game never changes: edits return a new one."""

    def summary(self) -> Summary:
        """What a reviewer needs first: what changed, what fails, what is wrong or assumed."""
        check, changes = self.check(), None
        if self.design is not self.own.design or self.book is not self.own.book:
            # A variant may put right a fault that stops the game's own claims being checked.
            with suppress(BadInput):
                changes = diff(self.original.check(), check)
        changes = None if changes is None or changes.empty else changes
        return Summary(self.title, self.notice, self.variants, self.roster(), check, changes)

    @property
    def controls(self) -> "Controls":
        """Notebook widgets, as in `game.controls.fight()`."""
        from balance.apps.widgets.controls import Controls

        return Controls(self.design, self.book)

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()


def load(name: str | None = None, *, roster: str | PathLike[str] | None = None) -> Game:
    """Load a game from the nearest workspace, or else from the bundled ones.

    In a notebook that `balance lab` or `balance report` started, the command's `--game` is the
    default, and that game comes with the command's roster, variants and edits.
    """
    chosen = Selection.inherited()
    if name is not None and name.casefold() != chosen.game.casefold():
        chosen = Selection(name, folder=chosen.folder)
    if roster is not None:
        chosen = replace(chosen, roster=str(Path(roster).resolve()))
    return load_selection(chosen)


def load_selection(chosen: Selection) -> Game:
    folder = Path(chosen.folder or ".")
    workspace = Workspace(nearest(folder) or nearest())
    name, root = workspace.game(chosen.game)
    files = read_game(root, name, folder / chosen.roster if chosen.roster else None)
    heading = files.heading
    game = Game(
        name,
        heading.title,
        heading.notice,
        files.design,
        files.book,
        workspace,
        files,
        chosen.roster,
    )
    for variant in chosen.variants:
        game = game.variant(variant)
    return game.edit(dict(chosen.edits)) if chosen.edits else game


def import_game(
    source: Any,
    name: str,
    *,
    sheet: str | None = None,
    columns: Mapping[str, str] | None = None,
    player: str | None = None,
    system: str | None = None,
    force: bool = False,
) -> Imported[Game]:
    """Start a game from a table or a TripleA map, and write it to the workspace.

    A table is a file, a DataFrame or pasted cells, and `system` is its combat system. For a map,
    `player` is whose prices and supports to take. The result's `.game` is the new game.
    """
    from balance.formats.table.new_game import SYSTEM, start_game
    from balance.formats.table.reading import is_xml, uploaded

    workspace, source = Workspace(nearest()), uploaded(source)
    if is_map := is_xml(source):
        from balance.formats.triplea.new_game import start_map

        if sheet or columns:
            raise bad_input(source.name, "a map has no sheets or columns", "Leave them out.")
        name, root, reading = start_map(
            workspace, source, name, player=player, kind=system, force=force
        )
    elif player is not None:
        raise bad_input("--player", "only a TripleA map has players", "Leave it out.")
    else:
        name, root, reading = start_game(
            workspace,
            source,
            name,
            sheet=sheet,
            columns=columns or {},
            force=force,
            kind=system or SYSTEM,
        )
    game, rules = load_selection(Selection(name, folder=str(root))), root / "rules" / name
    file, report = display(rules / "rules.toml"), Selection(name).command("report")
    step = f"The map's rules are in {file}." if is_map else f"Set your combat rule in {file}."
    return Imported(game, reading, game.check(), saved=rules, next_step=f"{step} Next: {report}")
