"""How an import ends: the rule that it assumed, and the command for each starter that fits."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from balance.design.errors import BadInput
from balance.formats.format import ImportOptions
from balance.formats.imported import StarterOffer
from balance.formats.table.columns import AND, in_quotes
from balance.formats.table.fitting import Fit
from balance.formats.table.written_units import OwnTable


@dataclass(frozen=True)
class ImportCommand:
    """An import as the user would type it: on the command line, or in Python if it has no file."""

    file: str | None
    name: str
    options: ImportOptions

    def __str__(self) -> str:
        options = self.options
        named = {"sheet": options.sheet, "system": options.system, "rule": options.rule}
        if self.file is None:
            given = {**named, "columns": dict(options.columns), "force": options.force}
            arguments = "".join(f", {name}={value!r}" for name, value in given.items() if value)
            return f"balance.import_game(table, {self.name!r}{arguments})"
        words = ["balance", "import", f"./{self.file}" if self.file[0] == "-" else self.file]
        words += ["--as", self.name]
        words += [word for name, value in named.items() if value for word in (f"--{name}", value)]
        for header, fields in options.columns.items():
            words += [word for one in fields.split(AND) for word in ("--column", f"{header}={one}")]
        return " ".join(map(_word, [*words, *["--force"] * options.force]))

    def with_columns(self, columns: Mapping[str, str]) -> "ImportCommand":
        return replace(
            self, options=replace(self.options, columns={**self.options.columns, **columns})
        )


def _word(text: str) -> str:
    return text if all(c.isalnum() or c in "-_./:" for c in text) else in_quotes(text)


@contextmanager
def ending_on(command: ImportCommand) -> Iterator[None]:
    """A refusal that options can settle ends on the whole command."""
    try:
        yield
    except BadInput as error:
        rulings = [fault.about.get("columns") for fault in error.faults]
        if command.file is None or not all(rulings):
            raise BadInput(*error.faults) from None
        for ruling in rulings:
            assert isinstance(ruling, Mapping)
            command = command.with_columns(ruling)
        *others, last = error.faults
        whole = f"{last.suggestion}\nThe whole command: {command}"
        raise BadInput(*others, replace(last, suggestion=whole)) from None


def offers(
    fits: Sequence[Fit], table: OwnTable, command: ImportCommand, root: Path
) -> tuple[StarterOffer, ...]:
    """Each starts a game beside this one, so that trying it loses nothing."""
    found = []
    for fit in (fit for fit in fits if not (fit.slips or table.doubts(fit))):
        stem = f"{command.name[:40]}-{fit.name}"
        names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        name = next(one for one in names if not (root / "rules" / one).exists())
        options = replace(command.options, rule=fit.name, system=None, force=False)
        typed = str(replace(command, name=name, options=options))
        found.append(StarterOffer(fit.name, fit.reads(table.cells), typed))
    return tuple(found)
