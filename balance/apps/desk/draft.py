"""A game being edited at the desk: its values, history and locks, and what is known of it."""

import re
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from balance.apps.desk import questions
from balance.apps.desk.answers import Answers
from balance.apps.desk.duel_batches import DuelBatches
from balance.apps.desk.questions import Pairing
from balance.apps.desk.written import scripts, table_grids, without
from balance.claims.book import Book
from balance.claims.laws import laws
from balance.combat.fight import read_conditions
from balance.combat.tunable import tunable
from balance.design.design import EDIT, Design
from balance.design.errors import BadInput, Fault, TooLarge, unknown
from balance.design.numbers import ceil_div
from balance.design.stats import as_typed
from balance.store.repair_record import RepairRecord

# The units shown at once. Matchups are worked out among these alone.
PAGE = 25


class Version(NamedTuple):
    """`came_by` names the step that made it, for the Undo button."""

    design: Design
    book: Book
    came_by: str = ""


class Refusal(NamedTuple):
    typed: str
    reason: str
    lines: tuple[int, ...] = ()


def _refusal(path: str, typed: str, faults: Iterable[Fault]) -> Refusal:
    """The box says which value it is, so a fault's place is only its line, if it has one."""
    reasons, lines = [], []
    for fault in faults:
        place = "" if fault.place == path else fault.place
        if line := re.fullmatch(rf"{re.escape(path)}, line (\d+)", place):
            place = f"Line {line[1]}"
            lines.append(int(line[1]))
        reasons.append(str(Fault(place, fault.cause, fault.suggestion)))
    return Refusal(typed, ("\n" if lines else " ").join(reasons), tuple(lines))


class Draft:
    """A change only marks answers as pending. `answers.settle()` works them out."""

    def __init__(self, design: Design, book: Book) -> None:
        self.start = self.now = Version(design, book)
        self.past: list[Version] = []
        self.undone: list[Version] = []
        self.scripts, self.tables = scripts(design), table_grids(design)
        entries = [path for table in self.tables for _, row in table.rows for path in row]
        self.rules = list(dict.fromkeys((*self.scripts, *design.system.dials(design), *entries)))
        # The grid's cells, and whatever else a re-tune may move.
        cells = [path for unit in design.units for path in self.stats_of(unit)]
        self.stats = list(dict.fromkeys((*cells, *tunable(design))))
        self.laws = {law.id: law for law in laws(design)}
        self.locks: set[str] = set()
        # The reasons for the last re-tune applied. They lapse if its values are undone.
        self.repair: RepairRecord | None = None
        self.refused: dict[str, Refusal] = {}
        self.search, self.page = "", 0
        self.when: tuple[str, ...] = ()
        self.answers = Answers(design)
        self._about_rules = questions.about_rules(design)
        self._read_book()
        self.look()

    @property
    def design(self) -> Design:
        return self.now.design

    @property
    def book(self) -> Book:
        return self.now.book

    @property
    def edited(self) -> list[str]:
        """The paths whose values differ from those that the desk was opened with."""
        first, now = self.start.design.values, self.design.values
        paths = dict.fromkeys((*self.rules, *self.stats))
        return [path for path in paths if now.get(path) != first.get(path)]

    @property
    def typed(self) -> list[str]:
        """The edited stats that came from the designer, and not from a re-tune."""
        return [p for p in self.edited if p in self.stats and self.design.source(p) == EDIT]

    def text(self, path: str, design: Design | None = None) -> str:
        """A value as it stands in its box."""
        design = design or self.design
        if (value := design.values.get(path)) is None:
            return self.scripts.get(path, "")
        return ", ".join(map(str, value)) if type(value) is tuple else as_typed(design, path, value)

    def enter(self, path: str, text: str) -> None:
        """Take what was typed, or else keep it in `refused` with the reason."""
        if path not in self.rules and path not in self.stats:
            raise unknown("value on the desk", path, (*self.rules, *self.stats))
        try:
            design = self._with(path, self._as_meant(path, text))
        except BadInput as error:
            self.refused[path] = _refusal(path, text, error.faults)
            return
        self.refused.pop(path, None)
        if design.values.get(path) != self.design.values.get(path):
            step = f"{path} = {self.text(path, design)}"
            self.adopt(design, self.book, f"the edit of {path}" if path in self.scripts else step)

    def _as_meant(self, path: str, text: str) -> str:
        if path in self.scripts:
            # Blank lines at the top stay, so that a fault's line is the line in the box.
            known = (self.text(path, self.start.design), self.text(path))
            same = (one for one in known if one.rstrip() == text.rstrip())
            return next(same, text.rstrip() and f"{text.rstrip()}\n")
        text = text.strip()
        # Over 60%, both 70 and 0.7 mean 70%.
        is_bare = re.fullmatch(r"-?[1-9][0-9]*(\.[0-9]+)?", text)
        is_percent = path in self.stats and self.text(path).endswith("%")
        return f"{text}%" if is_bare and is_percent else text

    def _with(self, path: str, text: str) -> Design:
        first = self.start.design
        if path not in first and text in ("", self.text(path, first)):
            return without(self.design, path)
        design = self.design.edit({path: text})
        if design.values[path] == first.values.get(path):
            # Typing the old value back makes it the designer's, or assumed, once more.
            design = self.design.edit({path: text}, first.source(path))
        if isinstance(design.values[path], str):
            # A formula can read well and still divide by zero.
            units = self.shown or design.units[:PAGE]
            batches = self._batches if self.shown else DuelBatches(units, self.when)
            for attacker, defender in product(units, repeat=2):
                try:
                    questions.matchup(design, Pairing(attacker, defender, self.when), batches)
                except TooLarge:
                    break  # The rest may each take as long, and the desk would not answer.
        return design

    def adopt(self, design: Design, book: Book, came_by: str) -> None:
        """Take one step, which `undo` takes back."""
        self.past.append(self.now)
        self.undone.clear()
        self._move(Version(design, book, came_by))

    def undo(self) -> None:
        if self.past:
            self.undone.append(self.now)
            self._move(self.past.pop())

    def redo(self) -> None:
        if self.undone:
            self.past.append(self.now)
            self._move(self.undone.pop())

    @property
    def changed(self) -> bool:
        return bool(self.edited) or self.book is not self.start.book

    def reset(self) -> None:
        """Go back to the game as it was opened. Locks stay, and this too can be undone."""
        self.refused.clear()
        if self.changed:
            self.adopt(self.start.design, self.start.book, "reset")

    def stats_of(self, unit: str) -> list[str]:
        return [f"{unit}.{stat}" for stat in self.start.design.shown_stats]

    def toggle_lock(self, target: str) -> None:
        """Lock a stat or a whole unit against re-tuning; if it is all locked, free it."""
        paths = {target} if target in self.stats else set(self.stats_of(self.design.unit(target)))
        self.locks = self.locks - paths if paths <= self.locks else self.locks | paths

    def look(
        self, search: str | None = None, page: int | None = None, when: Iterable[str] | None = None
    ) -> None:
        """Choose the units on show, and the conditions that they fight under."""
        if when is not None:
            self.when = read_conditions(self.design, list(when))
        if search is not None:
            self.search, self.page = search, 0
        self.matching = self._matching()
        self.pages = max(1, ceil_div(len(self.matching), PAGE))
        self.page = min(max(self.page if page is None else page, 0), self.pages - 1)
        self.shown = self.matching[self.page * PAGE :][:PAGE]
        self._batches = DuelBatches(self.shown, self.when)
        self._about_units = questions.about_units(
            self.start.design, self.shown, self.when, self._batches
        )
        self._ask()

    def _matching(self) -> tuple[str, ...]:
        words = [word for part in self.search.split(",") if (word := part.strip().casefold())]

        def matches(unit: str) -> bool:
            labels = (self.design.values.get(f"{unit}.{f}") for f in ("name", "class", "domain"))
            text = "\n".join(map(str, filter(None, (unit, *labels)))).casefold()
            return any(word in text for word in words)

        return tuple(filter(matches, self.design.units)) if words else self.design.units

    def _move(self, version: Version) -> None:
        book, self.now = self.book, version
        if version.book is not book:
            self._read_book()
        self._ask()

    def _read_book(self) -> None:
        self.claim_keys = questions.claim_keys(self.book)
        self._about_claims = questions.about_claims(self.book, self.claim_keys)

    def _ask(self) -> None:
        self.answers.ask(
            self.design, {**self._about_claims, **self._about_rules, **self._about_units}
        )
