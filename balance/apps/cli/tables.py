"""Commands that bring a table in and write one out."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from balance.analysis.roster.questions import roster
from balance.command import Run, command
from balance.design.design import as_id
from balance.design.errors import bad_input, quote
from balance.design.numbers import plural
from balance.formats.format import ImportOptions
from balance.game import import_game, tables
from balance.store.starters import starters

HEADING = "Start here"

Force = Annotated[bool, typer.Option("--force", help="Replace what is already there.")]
Player = Annotated[
    str | None, typer.Option(metavar="NAME", help="Take a map's prices from this player.")
]
SheetName = Annotated[str | None, typer.Option(metavar="NAME", help="Read only this sheet.")]
Columns = Annotated[
    list[str] | None,
    typer.Option(metavar="HEADER=FIELD", help='Read a column as a field, or "ignore" it.'),
]


@command("import", everyday=True)
def import_(
    run: Run,
    file: Annotated[
        Path | None,
        typer.Argument(
            help="CSV, TSV, xlsx, Markdown, unit-set JSON or a TripleA map. Without one, "
            "a starter --rule brings a few units to try it on."
        ),
    ] = None,
    new_game: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Start a new game from it.")
    ] = None,
    save: Annotated[
        str | None, typer.Option(metavar="NAME", help="Lay it over the game, as this variant.")
    ] = None,
    sheet: SheetName = None,
    column: Columns = None,
    player: Player = None,
    system: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="A new game's combat system; by default, the one that suits the file.",
        ),
    ] = None,
    rule: Annotated[
        str | None,
        typer.Option(
            "--rule",
            metavar="RULE",
            help=f"A new game's written rule: a TOML file, or one of {', '.join(starters())}.",
        ),
    ] = None,
    force: Force = False,
) -> None:
    """Bring in a table of units or a TripleA map. Without --as or --save, a table is previewed."""
    columns = _rulings(column or ())
    if file is None and rule is None:
        raise bad_input("FILE", "it is missing", "Name a table, or try a starter with --rule.")
    if new_game is None:
        for option, given in {"--player": player, "--system": system, "--rule": rule}.items():
            if given is not None:
                raise bad_input(option, "it is for starting a new game", "Add --as NAME.")
        run.show(
            tables.import_table(
                run.game, file, sheet=sheet, columns=columns, save=save, force=force
            )
        )
        return
    if save is not None or run.variants or run.edits or run.roster:
        cause = (
            "it starts a game from nothing, so --save, --variant, --set and --roster do not apply"
        )
        raise bad_input("--as", cause, "Use them on the new game afterwards.")
    run.show(
        import_game(
            file,
            new_game,
            sheet=sheet,
            columns=columns,
            player=player,
            system=system,
            rule=rule,
            force=force,
        )
    )


def _rulings(texts: Iterable[str]) -> dict[str, str]:
    """A header that is named twice fills both fields."""
    rulings: dict[str, list[str]] = {}
    for text in texts:
        header, equals, field = text.rpartition("=")
        if not equals:
            raise bad_input("--column", f"{quote(text)} is not HEADER=FIELD", 'Write "Armour=def".')
        first = next((one for one in rulings if as_id(one) == as_id(header)), header.strip())
        rulings.setdefault(first, []).append(field.strip())
    return {header: "+".join(dict.fromkeys(fields)) for header, fields in rulings.items()}


@command(everyday=True)
def export(
    run: Run,
    file: Annotated[Path, typer.Argument(help="Ends with .json, .csv, .tsv, .xlsx or .md.")],
    onto: Annotated[
        Path | None,
        typer.Option(
            metavar="ORIGINAL", help="Copy your own sheet, document or map, with only the changes."
        ),
    ] = None,
    sheet: SheetName = None,
    column: Columns = None,
    player: Player = None,
    force: Force = False,
) -> None:
    """Write the roster, with variants and edits applied."""
    columns = _rulings(column or ())
    if onto is not None:
        options = ImportOptions(sheet=sheet, columns=columns, player=player, force=force)
        run.show(tables.export_onto(run.game, file, onto, options))
        return
    tables.export(run.game, file, sheet=sheet, columns=columns, player=player, force=force)
    assumed, count = roster(run.game).counts["assumed"], len(run.game.units)
    stats = plural(assumed, "combat stat or cost is", "combat stats and costs are")
    warnings = [f"{stats} assumed, not the designer's."] if assumed else []
    text = "\n".join([f"Wrote {plural(count, 'unit')} to {file}.", *warnings])
    run.tell(text, file=str(file), units=count, warnings=warnings)
