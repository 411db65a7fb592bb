"""The facade that notebooks and programs use. Each question lives in its feature's folder."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from types import MethodType
from typing import TYPE_CHECKING, Any

from balance.analysis.checks import questions as _checks
from balance.analysis.diff import questions as _diff
from balance.analysis.fights import questions as _fights
from balance.analysis.matchups import questions as _matchups
from balance.analysis.metagame import questions as _metagame
from balance.analysis.purchases import questions as _purchases
from balance.analysis.retune import questions as _retune
from balance.analysis.roster import questions as _roster
from balance.analysis.sensitivity import questions as _sensitivity
from balance.analysis.sweep import questions as _sweep
from balance.game import tables as _tables
from balance.game.features import FEATURES, FORMATS
from balance.mechanics.campaign import questions as _campaign
from balance.mechanics.laws import questions as _laws
from balance.mechanics.point_buy import questions as _point_buy
from balance.mechanics.production import questions as _production
from balance.mechanics.structures import questions as _structures
from balance.mechanics.supply import questions as _supply
from balance.store.game import StoredGame, with_variant
from balance.store.game_files import read_game
from balance.store.selection import Selection
from balance.store.text import display
from balance.store.workspace import Workspace, nearest

if TYPE_CHECKING:
    from balance.apps.desk.widget import DeskWidget
    from balance.apps.report.result import Report
    from balance.apps.widgets.controls import Controls
    from balance.apps.widgets.upload import UploadPanel
    from balance.formats.imported import Imported


class Game(StoredGame):
    """Rules, a roster and claims. A game never changes: edits return a new one."""

    fight = _fights.fight
    example = _fights.example

    matchups = _matchups.matchups
    counters = _matchups.counters
    approaches = _matchups.approaches

    check = _checks.check
    worked = _checks.worked
    check_documents = _checks.check_documents

    roster = _roster.roster
    cards = _roster.cards
    rulebook = _roster.rulebook
    sources = _roster.sources

    diff = _diff.diff
    review = _diff.review
    summary = _diff.summary

    retune = _retune.retune

    margins = _sensitivity.margins
    tornado = _sensitivity.tornado
    doubts = _sensitivity.doubts

    sweep = _sweep.sweep

    metagame = _metagame.metagame

    worth = _purchases.worth
    buys = _purchases.buys
    upgrades = _purchases.upgrades
    best_buy = _purchases.best_buy
    least_army = _purchases.least_army

    plan = _production.plan
    compare_plans = _production.compare_plans
    buildable = _production.buildable
    payback = _production.payback
    capture = _production.capture
    strike = _production.strike
    repair_times = _production.repair_times
    radii = _production.radii
    capacities = _production.capacities
    loading = _production.loading

    multipliers = _laws.multipliers
    power = _laws.power
    fighting_value = _laws.fighting_value

    supply = _supply.supply
    march = _supply.march
    reach = _supply.reach

    structures = _structures.structures
    phases = _structures.phases
    merchants = _structures.merchants
    raid = _structures.raid
    raids = _structures.raids

    costs = _point_buy.costs
    income = _point_buy.income
    points = _point_buy.points
    strongest = _point_buy.strongest
    reprice = _point_buy.reprice

    campaign = _campaign.campaign
    replay = _campaign.replay
    exploit = _campaign.exploit
    study = _campaign.study

    import_table = _tables.import_table
    export = _tables.export

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            """A feature's question needs no line above, which is there for editors and checkers."""
            for questions in FEATURES.parts("questions"):
                found = getattr(questions, name, None)
                if getattr(found, "__module__", None) == questions.__name__ and name[0] != "_":
                    return MethodType(found, self)
            raise AttributeError(f"A game has no {name!r}.", name=name, obj=self)

    @property
    def controls(self) -> "Controls":
        """Notebook widgets, as in `game.controls.fight()`."""
        from balance.apps.widgets.controls import Controls

        return Controls(self.design, self.book)

    def explore(self) -> "DeskWidget[Game]":
        """Edit the roster and combat rules in a notebook, beside live claims, matchups and power.

        This game does not change. After `desk = game.explore()`, `desk.game` is the edited one.
        """
        from balance.apps.desk.widget import DeskWidget

        return DeskWidget(self)

    def upload(self) -> "UploadPanel":
        """A widget to upload or paste a table, and save it as a variant or start a game from it."""
        from balance.apps.widgets.upload import UploadPanel
        from balance.formats.source import Upload

        return UploadPanel(self.title, self.design, self.import_table, import_game, Upload)

    def report(
        self, file: str | PathLike[str] = "report.html", *, brief: bool = False, force: bool = False
    ) -> "Report":
        """Write this game's report as one HTML file, or with `brief` its two or three pages.

        `force` lets it replace a file that is not a report.
        """
        from balance.apps.report.build import write_report

        return write_report(self, Path(file), brief=brief, force=force)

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


def load_selection(chosen: Selection, *, claims: bool = True) -> Game:
    """A variant may change claims, so with one they are read whatever `claims` says."""
    folder = Path(chosen.folder or ".")
    workspace = Workspace(nearest(folder) or nearest(), FEATURES)
    name, root = workspace.game(chosen.game)
    roster = folder / chosen.roster if chosen.roster else None
    files = read_game(FEATURES, root, name, roster, claims=claims or bool(chosen.variants))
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
    if chosen.variant_file:
        game = with_variant(game, Path(chosen.variant_file))
    return game.edit(dict(chosen.edits)) if chosen.edits else game


def import_game(
    source: Any,
    name: str,
    *,
    sheet: str | None = None,
    columns: Mapping[str, str] | None = None,
    player: str | None = None,
    system: str | None = None,
    rule: str | PathLike[str] | None = None,
    force: bool = False,
    folder: str | PathLike[str] | None = None,
) -> "Imported[Game]":
    """Start a game from a table or a TripleA map, and write it to the workspace or `folder`.

    A table is a file, a DataFrame or pasted cells, and `system` is its combat system. With `rule`,
    a starter's name or a TOML file, its fights follow that written rule; a starter needs no table,
    and then brings a few units to try. For a map,
    `player` is whose prices and supports to take. The result's `.game` is the new game.
    """
    from balance.formats.format import ImportOptions, format_of
    from balance.formats.imported import Imported
    from balance.formats.source import uploaded

    options = ImportOptions(
        sheet=sheet,
        columns=columns or {},
        player=player,
        system=system,
        rule=None if rule is None else fspath(rule),
        force=force,
    )
    if source is None and rule is not None:
        from balance.formats.table.rule_file import RuleFile

        source = RuleFile.named(FEATURES, rule).sample()
    root = nearest() if folder is None else Path(folder).resolve()
    workspace, source = Workspace(root, FEATURES), uploaded(source)
    new = format_of(source, FORMATS).start_game(workspace, source, name, options)
    game = load_selection(Selection(new.name, folder=str(new.root)))
    rules, report = new.root / "rules" / new.name, Selection(new.name).command("report")
    step = new.advice.replace("{rules}", display(rules / "rules.toml"))
    return Imported(
        game, new.reading, game.check(), saved=rules, next_step=f"{step} Next: {report}"
    )
