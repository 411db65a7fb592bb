"""Starting a game from a table of units."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from balance.design.errors import bad_input
from balance.formats.format import ImportOptions, NewGame
from balance.formats.imported import Reading
from balance.formats.table import units
from balance.formats.table.new_units import SYSTEM, TableUnits, read_units
from balance.formats.table.rule_file import WRITTEN, RuleFile, rule_for
from balance.formats.table.sources import line, sources_text
from balance.store import toml_text
from balance.store.game_writing import roster_text, write_game
from balance.store.text import FORMAT
from balance.store.workspace import Workspace


def start_game(workspace: Workspace, source: Any, name: str, options: ImportOptions) -> NewGame:
    """Write the game's files, all or none."""
    if options.player is not None:
        raise bad_input("--player", "only a TripleA map has players", "Leave it out.")
    name, root = workspace.new_game(name, force=options.force)
    rules_path, sources_path = f"rules/{name}/rules.toml", f"data/{name}/sources.toml"
    rule = rule_for(workspace.features, options, root / rules_path)
    options = replace(options, system=WRITTEN if rule else options.system or SYSTEM)
    table = read_units(workspace.features, source, options, rule)
    file, reader, roster = table.file, table.reader, table.roster
    if rule:
        rules, vouched = _written_rules_text(name, rule, table), rule.sources(root / sources_path)
        options = replace(options, kinds={s.name: s.kind for s in reader.schema.own_stats})
    else:
        rules, vouched = _rules_text(name, table), {}
    files = {
        f"data/{name}/roster.json": roster_text(name, roster, reader.schema),
        sources_path: sources_text(roster, table.rows, reader.schema, file, vouched),
        rules_path: rules,
    }
    write_game(
        workspace.features,
        root,
        name,
        files,
        table.system.sheet.variants,
        reader.warn,
        options=options.how_to_read(),
        carried=(lambda old: rules) if options.rule else None,
        is_untouched=lambda old: old == rules,
    )
    columns = units.readings(table.layouts, reader)
    reading = Reading(file, len(roster), columns, tuple(reader.warnings), tuple(roster))
    return NewGame(name, root, reading, _advice(rule))


def _advice(rule: RuleFile | None) -> str:
    if rule is None:
        return "Set your combat rule in {rules}."
    if rule.is_starter:
        return f"Fights follow {rule.title}, marked assumed. Make it yours in {{rules}}."
    return "Fights follow the rule in {rules}."


def _heading(name: str, system: str) -> dict[str, Any]:
    title = name.replace("-", " ").replace("_", " ").title()
    return {"format": FORMAT, "title": title, "system": system}


def _rules_text(name: str, table: TableUnits) -> str:
    notice = (
        f"The stats come from {Path(table.file).name}. The combat rule is a stand-in, marked "
        "assumed, until you set yours in rules.toml and vouch for it in sources.toml."
    )
    sheet, heading = table.system.sheet, _heading(name, table.reader.schema.system_name)
    heading["showcase"] = next(iter(sheet.variants), "squared")
    text = toml_text.document(heading) + f"notice = {line(notice)}\n\n{sheet.rules}"
    text += "\n# A unit may leave out any field that has a default.\n"
    text += "[roster]\nopen = true\n"
    if table.stats:
        text += "\n# The table's other columns. Formulas can use them by name.\n"
        text += toml_text.document({"stats": table.stats})
    return text


def _written_rules_text(name: str, rule: RuleFile, table: TableUnits) -> str:
    notice = f"The stats come from {Path(table.file).name}, and the combat rule from {rule.title}."
    if rule.is_starter:
        notice += " It is marked assumed until you vouch for it in sources.toml."
    heading = toml_text.document(_heading(name, WRITTEN))
    return f"{heading}notice = {line(notice)}\n\n{rule.text_with(table.stats)}"
