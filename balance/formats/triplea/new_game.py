"""Starting a game from a TripleA map."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from balance.design.errors import at, bad_input
from balance.design.validation import schema_of
from balance.formats.format import ImportOptions, NewGame
from balance.formats.imported import Reading
from balance.formats.source import Upload
from balance.formats.triplea import notebook
from balance.formats.triplea.reading import SYSTEM, Map, read_map
from balance.formats.triplea.remarks import joined, line
from balance.store import toml_text
from balance.store.game_writing import roster_text, write_game
from balance.store.text import FORMAT
from balance.store.workspace import Workspace

_LAWS = """
# A quick measure of strength for the price. It leaves out supports and special rules.
[power]
index = "0 if price == 0 else isqrt(10^6 * max(attack * attackRolls, defense * defenseRolls) \
* hits // price^2)"
"""
_DICE = """\
says = "Ordinary dice in place of Low Luck."

[combat]
lowLuck = false
lowLuckAA = false
"""
# Past this many units, a source for each value would slow every command.
_MOST_TRACED = 1_000
_BELOW = "# A new import replaces all that is above this line, and keeps all that is below."
_RENEWED = "# A new import replaces this file, unless it has been edited."
_STAMP = re.compile(f"\n{re.escape(_BELOW)}.*\n")


def start_map(workspace: Workspace, upload: Upload, name: str, options: ImportOptions) -> NewGame:
    """Write the game's files, all or none."""
    if options.rule is not None:
        raise bad_input("--rule", "a map brings its own rules", "Leave it out.")
    if options.sheet or options.columns:
        raise bad_input(upload.name, "a map has no sheets or columns", "Leave them out.")
    if options.system not in (None, SYSTEM):
        raise bad_input("--system", f"a TripleA map is a {SYSTEM} game", "Leave it out.")
    name, root = workspace.new_game(name, force=options.force)
    features = workspace.features
    schema = schema_of(features, SYSTEM)
    with at(upload.name):
        read = read_map(upload.content, options.player, schema)
    file = line(Path(upload.name).name, 200)
    variants = (
        {"dice": _DICE}
        if read.rules["combat"]["lowLuck"]
        else features.system(SYSTEM).sheet.variants
    )
    rules = _stamped(_rules_text(read, name, file, showcase=next(iter(variants))))
    roster = {
        unit: {field: one.fields[field] for field in schema.fields if field in one.fields}
        for unit, one in read.units.items()
    }
    files = {
        f"data/{name}/roster.json": roster_text(name, roster, schema),
        f"data/{name}/sources.toml": _sources_text(read, file),
        f"rules/{name}/rules.toml": rules + _LAWS,
    }
    write_game(
        features,
        root,
        name,
        files,
        {**variants, **{key: _variant_text(one) for key, one in read.variants.items()}},
        lambda text: read.remarks.warn(text.removesuffix(".")),
        carried=lambda old: rules + "".join(_STAMP.split(old, 1)[1:] or _LAWS),
        is_untouched=_is_untouched,
        is_renewed=_is_untouched_variant,
        own_notebooks=lambda design: {
            notebook.FILE: notebook.map_makers_notebook(design, name, read.on_sale, read.variants)
        },
        options={"player": read.player},
    )
    remarks = read.remarks.merged()
    reading = Reading(upload.name, len(roster), (), (), tuple(roster), remarks, read.player)
    says = "The map's rules are in {rules}."
    if read.variants:
        says += f" Its technologies and triggers are variants: {joined(read.variants, 8)}."
    return NewGame(name, root, reading, says)


def _stamped(text: str) -> str:
    """The fingerprint tells a later import whether anyone has edited the map's part of the file."""
    return f"{text}\n{_BELOW} {_fingerprint(text)}\n"


def _is_untouched(text: str) -> bool:
    return text.startswith(_stamped(_STAMP.split(text, 1)[0]))


def _variant_text(tables: Mapping[str, Any]) -> str:
    text = toml_text.document(tables)
    return f"{text}\n{_RENEWED} {_fingerprint(text)}\n"


def _is_untouched_variant(file: str) -> bool:
    text, _, stamp = file.partition("\n")[2].partition(f"\n{_RENEWED} ")
    return stamp.strip() == _fingerprint(text)


def _fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _rules_text(read: Map, name: str, file: str, *, showcase: str) -> str:
    whose = f", with the prices and supports of {line(read.player, 100)}" * bool(read.player)
    heading = {
        "format": FORMAT,
        "title": read.title or name,
        "system": SYSTEM,
        "notice": f"Read from the TripleA map {file}{whose}, as at the start of the game.",
        "showcase": showcase,
    }
    return toml_text.document({**heading, **read.rules})


def _sources_text(read: Map, file: str) -> str:
    def stated(at_line: int) -> str:
        return f"{{ stated = {toml_text.value(f'{file}, line {at_line}')} }}"

    derived = f"{{ derived = {toml_text.value(f'TripleA defaults and {file}')} }}"
    lines = [
        '# Where each value comes from. "*" stands for every other value of a unit or a section.',
        f"format = {FORMAT}\n",
        f'combat."*" = {derived}',
        *(f"combat.{rule} = {stated(at_line)}" for rule, at_line in read.combat_lines.items()),
        *(
            f'{section}."*" = {{ stated = {toml_text.value(file)} }}'
            for section in ("terrains", "supports")
            if read.rules[section]
        ),
        'power.index = { derived = "a rule of thumb, which is not in the map" }',
    ]
    for unit, one in read.units.items():
        key = toml_text.key(unit)
        if len(read.units) > _MOST_TRACED:
            lines.append(f'{key}."*" = {stated(one.lines["name"])}')
        else:
            lines.append(f'\n{key}."*" = {derived}')
            lines += [f"{key}.{field} = {stated(at_line)}" for field, at_line in one.lines.items()]
    return "\n".join([*lines, ""])
