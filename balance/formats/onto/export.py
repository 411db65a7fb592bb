"""Choosing what to write, and proving it by reading the copy back."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from balance.combat.fight import Fight, Fighter
from balance.design.design import Design
from balance.design.errors import BadInput, Fault, NoAnswer, bad_input
from balance.design.numbers import plural
from balance.design.schema import shown
from balance.design.stats import is_number
from balance.formats.format import Format, ImportOptions
from balance.formats.onto.baseline import Baseline, baseline_of
from balance.formats.onto.original import Original, Place
from balance.formats.onto.result import CarriedValue, Exported
from balance.formats.source import Upload
from balance.store.game import StoredGame
from balance.store.text import display, write_all

_MOST_NAMED = 8
_MISSING = object()


def export_onto(
    game: StoredGame, file: Path, upload: Upload, kind: Format, given: ImportOptions
) -> Exported:
    """Write a copy of `upload` that has the game's values. A conflict writes nothing.

    The `given` options overrule those of the import.
    """
    if file.suffix.lower() != (suffix := Path(upload.name).suffix.lower()):
        raise bad_input(display(file), f"it is a copy of {upload.name}", f"End it with {suffix}.")
    design, base = game.design, baseline_of(game, upload.name)
    options = replace(
        base.options,
        sheet=given.sheet or base.options.sheet,
        columns={**base.options.columns, **given.columns},
        player=given.player or base.options.player,
    )
    unedited = replace(design, values={p: base.values.get(p, v) for p, v in design.values.items()})

    def read(content: bytes) -> Original:
        copy = upload._replace(content=content)
        return kind.original(unedited, copy, options, laid_over=base.laid_over)

    original = read(upload.content)
    if not any(f"{unit}.name" in original.values for unit in design.units):
        cause = f"it has none of the units of {game.title}"
        raise bad_input(upload.name, cause, "Name the game that it is about with --game.")
    edited = [p for p, value in design.values.items() if _differs(value, base.values, p)]
    wanted = [path for path in edited if _differs(design.values[path], original.values, path)]
    places, reasons = _placed(design, original, wanted)
    _refuse_conflicts(design, original, base, upload.name, places)
    writer = _Writer(design, original, read, reasons)
    changes, data, also = writer.write({path: design.values[path] for path in places})
    write_all({file: data if changes else upload.content})

    notes = original.notes(changes) if changes else []
    if also:
        notes.append(f"The same cells give {_some(also)}, which no fight uses; they move too.")
    if unsure := [path for path in changes if path in base.unknown]:
        notes.append(f"No import of {_some(unsure)} is on record, so no conflict could be seen.")
    if moved := _moved(design, original, edited):
        notes.append(
            f"{upload.name} differs from the game in {plural(len(moved), 'other value')}, "
            f"left as it has them: {_some(moved)}. Import it again to take them."
        )
    if not edited:
        notes.append("Nothing is edited, so this is a plain copy. Add --variant or --set.")
    return Exported(
        display(file),
        upload.name,
        len(design.units),
        tuple(
            CarriedValue(p, original.values[p], new, places[p].name) for p, new in changes.items()
        ),
        tuple(CarriedValue(p, None, design.values[p], why_not=why) for p, why in reasons.items()),
        tuple(notes),
    )


def _same(first: Any, second: Any) -> bool:
    """A file cannot be relied on for the order of a list."""
    if isinstance(first, tuple) and isinstance(second, tuple):
        return sorted(map(str, first)) == sorted(map(str, second))
    return bool(first == second)


def _differs(value: Any, values: Mapping[str, Any], path: str) -> bool:
    return not _same(value, values.get(path, _MISSING))


def _placed(
    design: Design, original: Original, paths: list[str]
) -> tuple[dict[str, Place], dict[str, str]]:
    """The place of each path that has one, and for the others, why not."""
    places, reasons, rules = {}, {}, set(design.rule_paths)
    for path in paths:
        unit = path.partition(".")[0]
        if path in rules:
            # An edit fills in the defaults of a new table, and nobody chose those.
            if path in design.sources:
                reasons[path] = "it is a rule"
        elif f"{unit}.name" not in original.values:
            if design.source(path).provenance != "assumed" and path in design.sources:
                reasons[path] = "the file has no such unit"
        elif isinstance(place := original.place(path), Place):
            places[path] = place
        else:
            reasons[path] = place
    return places, reasons


def _refuse_conflicts(
    design: Design, original: Original, base: Baseline, file: str, places: Mapping[str, Place]
) -> None:
    faults = []
    for path, place in places.items():
        theirs = original.values[path]
        is_known = path in base.values and path not in base.unknown
        if is_known and theirs is not None and _differs(theirs, base.values, path):
            cause = (
                f"a conflict: {path} was {shown(base.values[path])}, and is now {shown(theirs)} "
                f"here but {shown(design.values[path])} in the game"
            )
            hint = "Nothing was written. To overrule the file, import it again with --force first."
            faults.append(Fault(f"{file}, {place.name}", cause, hint, {"path": path}))
    if faults:
        raise BadInput(*faults)


def _moved(design: Design, original: Original, edited: list[str]) -> list[str]:
    """What has changed in the file alone."""
    others = original.values.keys() - edited
    return [
        path
        for path, value in original.values.items()
        if path in others
        and value is not None
        and (path in design or path.endswith(".name"))
        and _differs(value, design.values, path)
        and (path not in design or isinstance(original.place(path), Place))
    ]


@dataclass(frozen=True)
class _Writer:
    """Keeps only the changes that read back as they should, and adds the rest to `reasons`."""

    design: Design
    original: Original
    read: Callable[[bytes], Original]
    reasons: dict[str, str]

    def write(self, changes: dict[str, Any]) -> tuple[dict[str, Any], bytes, list[str]]:
        """The changes made, the file, and the unused values that moved with them."""
        while changes:
            data, wrong = self._attempt(changes)
            unused = [path for path in wrong if path not in changes and self._is_unused(path)]
            if len(unused) == len(wrong):
                return changes, data, unused
            refused = self._blamed(changes, [path for path in wrong if path not in unused])
            self.reasons.update(refused)
            changes = {path: new for path, new in changes.items() if path not in refused}
        return {}, b"", []

    def _attempt(self, changes: Mapping[str, Any]) -> tuple[bytes, list[str]]:
        """The file, and the paths that then read wrongly; [""] if it cannot be read at all."""
        try:
            data = self.original.rewritten(changes)
            after = self.read(data).values
        except (BadInput, UnicodeEncodeError):
            return b"", [""]
        expected = {**self.original.values, **changes}
        return data, [path for path, value in expected.items() if _differs(value, after, path)]

    def _key(self, path: str) -> object:
        place = self.original.place(path) if path else ""
        return place.key if isinstance(place, Place) else path

    def _blamed(self, changes: Mapping[str, Any], wrong: list[str]) -> dict[str, str]:
        """At least one of the changes, each with its reason."""
        sharing: dict[object, list[str]] = {}
        for path in dict.fromkeys((*wrong, *changes)):
            sharing.setdefault(self._key(path), []).append(path)
        unreadable = "the file would not read back with that value"
        blamed = {}
        for paths in (sharing[key] for key in dict.fromkeys(map(self._key, wrong))):
            for path in (path for path in paths if path in changes):
                others = _some([one for one in paths if one != path])
                blamed[path] = (
                    f"the file has one value for it and {others}" if others else unreadable
                )
        if not blamed:
            alone = (path for path, new in changes.items() if self._attempt({path: new})[1])
            blamed = dict.fromkeys(list(alone) or changes, unreadable)
        return blamed

    def _is_unused(self, path: str) -> bool:
        """Whether it is one of a group that no duel reads, as attack at sea is with no ships."""
        design, (unit, _, stat) = self.design, path.partition(".")
        if path not in design or all(stat not in g for g in design.system.sheet.groups.values()):
            return False
        reading = design.recording()
        for other in _one_of_each_sort(design):
            for attacker, defender in ((unit, other), (other, unit)):
                with suppress(NoAnswer):
                    design.system.results(
                        reading, Fight((Fighter(attacker),), (Fighter(defender),))
                    )
        return path not in reading.read()


def _one_of_each_sort(design: Design) -> Collection[str]:
    """Units that differ only in their names and numbers are of one sort."""
    fields = [name for name in design.schema.fields if name not in ("id", "name", "role")]

    def sort(unit: str) -> tuple[Any, ...]:
        values = (design.values[f"{unit}.{name}"] for name in fields)
        return tuple(value for value in values if not is_number(value))

    return {sort(unit): unit for unit in design.units}.values()


def _some(paths: list[str]) -> str:
    more = len(paths) - _MOST_NAMED
    return ", ".join(paths[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
