"""The rules.toml of a game that starts from a table."""

from pathlib import Path
from typing import Any

from balance.formats.table.new_units import TableUnits
from balance.formats.table.rule_file import WRITTEN, RuleFile
from balance.formats.table.sources import line
from balance.store import toml_text
from balance.store.text import FORMAT


def _heading(name: str, system: str) -> dict[str, Any]:
    title = name.replace("-", " ").replace("_", " ").title()
    return {"format": FORMAT, "title": title, "system": system}


def for_system(name: str, table: TableUnits) -> str:
    notice = (
        f"The stats come from {Path(table.file).name}. The combat rule is a stand-in, marked "
        "assumed, until you set yours in rules.toml and vouch for it in sources.toml."
    )
    schema = table.reader.schema
    sheet, heading = schema.system.sheet, _heading(name, schema.system_name)
    heading["showcase"] = next(iter(sheet.variants), "squared")
    text = toml_text.document(heading) + f"notice = {line(notice)}\n\n{sheet.rules}"
    text += "\n# A unit may leave out any field that has a default.\n"
    text += "[roster]\nopen = true\n"
    if table.stats:
        text += "\n# The table's other columns. Formulas can use them by name.\n"
        text += toml_text.document({"stats": table.stats})
    return text


def for_rule(name: str, rule: RuleFile, table: TableUnits) -> str:
    notice = f"The stats come from {Path(table.file).name}"
    if rule.scripts.strip():
        notice += f", and the combat rule from {rule.title}"
    else:
        notice += ". There are no fights until rules.toml has a combat rule"
    if rule.is_starter:
        notice += ". It is marked assumed until you vouch for it in sources.toml"
    heading = toml_text.document(_heading(name, WRITTEN))
    return f"{heading}notice = {line(notice + '.')}\n\n{rule.text_with(table.stats)}"
