"""Applying edits to a design: values, new units, and new stats and rules, all checked."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from balance.design.edit_reading import as_held, is_new_rule, same
from balance.design.errors import Faults, Lacking, bad_input
from balance.design.provenance import Source
from balance.design.schema import as_id, dotted, nest

if TYPE_CHECKING:
    from balance.design.design import Design

# These sections shape the units, so an edit sets them first.
_DECLARING = ("stats.", "flags.")


def edited(design: "Design", changes: Mapping[str, Any], source: Source) -> "Design":
    if design.schema.is_open:
        changes = {path: v for text, v in changes.items() for path in _ungrouped(design, text)}
    declared = {p: v for p, v in changes.items() if str(p).startswith(_DECLARING)}
    if declared and len(declared) < len(changes):
        rest = {path: value for path, value in changes.items() if path not in declared}
        shaped = _with_values(design, declared, source, are_whole=False)
        return _vetted(edited(shaped, rest, source))
    added = [str(unit) for path, unit in changes.items() if path == f"{unit}.id" not in design]
    if added:
        return _with_units(design, added, changes, source)
    return _with_values(design, changes, source)


def _ungrouped(design: "Design", text: str) -> list[str]:
    """A designer's one Attack column fills several fields, and so does an edit of it."""
    unit, _, name = str(text).partition(".")
    fields = design.system.sheet.groups.get(name.strip().casefold())
    is_group = fields and text not in design and design.find_unit(unit)
    return [f"{unit}.{field}" for field in fields or ()] if is_group else [text]


def _with_values(
    design: "Design", changes: Mapping[str, Any], source: Source, *, are_whole: bool = True
) -> "Design":
    """Unless the changes `are_whole`, more follow, and the units are checked after those."""
    faults, new = Faults(), {}
    for text, value in changes.items():
        with faults.at():
            path = _edited_path(design, str(text), changes)
            new[path] = as_held(value, design.values.get(path))
    faults.raise_any()
    new = {p: v for p, v in new.items() if p not in design or not same(v, design.values[p])}
    sources = {**design.sources, **dict.fromkeys(new, source)}
    changed = replace(design, values={**design.values, **new}, sources=sources)
    if rule_edits := [path for path in new if not _is_stat(design, path)]:
        changed = _with_rules(changed, rule_edits, source)
        return _vetted(changed) if are_whole else changed
    _check_units(changed, dict.fromkeys(path.partition(".")[0] for path in new))
    if any(isinstance(value, tuple) for value in new.values()):
        changed.vet()
    return changed


def _with_units(
    design: "Design", units: list[str], changes: Mapping[str, Any], source: Source
) -> "Design":
    """New units start blank, with a stand-in for each field that `changes` must give."""
    blank = {**design.system.sheet.blank, **design.schema.defaults}
    needed = [name for name in design.schema.fields if name not in blank]
    faults, values, spellings = Faults(), dict[str, Any](), set(map(as_id, design.units))
    for unit in units:
        with faults.at(unit):
            if missing := [name for name in needed if f"{unit}.{name}" not in changes]:
                raise bad_input("", f"the new unit has no {', '.join(missing)}", "Add it.")
            if as_id(unit) in spellings or not re.fullmatch(r"\w+", unit):
                raise bad_input("", "a new unit cannot have this id", "Choose another.")
        spellings.add(as_id(unit))
        start = dict.fromkeys(needed, 0) | {"id": unit, "name": unit} | blank
        values |= {f"{unit}.{name}": start[name] for name in design.schema.fields}
    faults.raise_any()
    given = dict.fromkeys(values.keys() & changes.keys(), source)
    grown = replace(
        design,
        units=(*design.units, *units),
        values={**design.values, **values},
        sources={**design.sources, **given},
    )
    ids = {f"{unit}.id" for unit in units}
    changed = grown.edit({p: value for p, value in changes.items() if p not in ids}, source)
    _check_units(changed, units)
    return changed


def _edited_path(design: "Design", text: str, changes: Mapping[str, Any]) -> str:
    if text not in design and is_new_rule(design, text, changes):
        return text
    try:
        path = design.path(text)
    except Lacking as error:
        raise bad_input(text, str(error).rstrip("."), "Leave this edit out.") from None
    if path.endswith(".id") and path not in design.rule_paths:
        raise bad_input(path, "a unit's id never changes", "Edit its name instead.")
    return path


def _with_rules(design: "Design", paths: list[str], source: Source) -> "Design":
    """The rules as validation leaves them, and every unit with any stat that they add."""
    given = {path: design.values[path] for path in (*design.rule_paths, *paths)}
    rules = design.schema.flat_rules(nest(given))
    schema = design.schema.declaring(rules)
    new_stats = [stat for stat in schema.own_stats if stat.name not in design.schema.fields]
    blanks = {f"{u}.{stat.name}": stat.default for u in design.units for stat in new_stats}
    return replace(
        design,
        schema=schema,
        rule_paths=tuple(rules),
        values={**design.values, **rules, **blanks},
        sources={**design.sources, **dict.fromkeys(blanks, source)},
    )


def _check_units(design: "Design", units: Iterable[str]) -> None:
    faults = Faults()
    for unit in units:
        for found in design.schema.unit_faults(design.record(unit), design.values):
            stat = dotted(found.location).rpartition(".")[2]
            faults.found.append(found.fault.within(f"{unit}.{stat}"))
    faults.raise_any()


def _vetted(design: "Design") -> "Design":
    _check_units(design, design.units)
    design.vet()
    return design


def _is_stat(design: "Design", path: str) -> bool:
    unit, _, stat = path.partition(".")
    return stat in design.schema.fields and f"{unit}.id" in design.values
