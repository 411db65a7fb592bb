"""Reading a map that someone has typed: one letter a tile, one line a row."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from unicodedata import normalize

from balance.design.errors import BadInput, Fault, bad_input, quote
from balance.design.numbers import plural
from balance.mechanics.supply.letters import DEPOT, GOAL, MARKERS, RAILHEAD, START

MOST_TILES = 100_000
MOST_DEPOTS = 500
_MOST_CHARACTERS = 20 * MOST_TILES
_MOST_FAULTS = 10
_WIDEST_GAP = 3

# Word processors join three dots into one character, and pasted text brings invisible ones.
_RETYPED = str.maketrans({"…": "...", "\ufeff": None, "\u200b": None})

Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Legend:
    """Letters with the terrain or the city class that each stands for."""

    terrain: Pairs
    cities: Pairs

    @property
    def meanings(self) -> dict[str, str]:
        return {**dict(self.terrain), **dict(self.cities), **MARKERS}

    def __str__(self) -> str:
        return ", ".join(f"{name} ({letter})" for letter, name in self.meanings.items())


@dataclass(frozen=True)
class TypedMap:
    """`letters` runs row by row, and a tile is an index into it."""

    width: int
    letters: str

    @property
    def height(self) -> int:
        return len(self.letters) // self.width

    def find(self, letters: str) -> list[int]:
        return [match.start() for match in re.finditer(f"[{re.escape(letters)}]", self.letters)]

    def place(self, tile: int) -> tuple[int, int]:
        """A tile's row and column, counted from 1."""
        return tile // self.width + 1, tile % self.width + 1

    def beside(self, tile: int) -> set[str]:
        """The letters on a tile and the eight around it."""
        row, column = divmod(tile, self.width)
        return {
            self.letters[r * self.width + c]
            for r in range(max(0, row - 1), min(self.height, row + 2))
            for c in range(max(0, column - 1), min(self.width, column + 2))
        }


@dataclass(frozen=True)
class _Row:
    number: int
    line: int
    typed: str
    letters: str

    def fault(self, column: int, cause: str, suggestion: str) -> Fault:
        line = "" if self.line == self.number else f" (line {self.line})"
        return Fault(f"row {self.number}{line}, column {column}", cause, suggestion)


def read_map(text: str, legend: Legend) -> TypedMap:
    """The map, or every fault in it. Indents, blank lines and spaces between letters are layout.

    >>> read_map("\\n  T . .\\r\\n  . . B\\n", Legend(((".", "plains"),), (("T", "town"),)))
    TypedMap(width=3, letters='T....B')
    """
    if not isinstance(text, str):
        cause = f"a map is text, and this is a {type(text).__name__}"
        raise bad_input("", cause, 'Give its rows in one string, as in "T....B".')
    if len(text) > _MOST_CHARACTERS:
        raise _too_large(plural(len(text), "character"))
    return _read(text, legend)


def _too_large(size: str) -> BadInput:
    cause = f"the map has {size}, and the limit is {MOST_TILES:,} tiles"
    return bad_input("", cause, "Cut it down to the part that you are asking about.")


@lru_cache(maxsize=64)
def _read(text: str, legend: Legend) -> TypedMap:
    text = normalize("NFC", text).translate(_RETYPED)
    if (size := len("".join(text.split()))) > MOST_TILES:
        raise _too_large(plural(size, "tile"))
    lines = [(n, line.strip()) for n, line in enumerate(text.splitlines(), 1) if line.strip()]
    rows = [_Row(i, n, line, "".join(line.split())) for i, (n, line) in enumerate(lines, 1)]
    if not rows:
        raise bad_input("", "the map is empty", f"Type one letter for each tile: {legend}.")
    # A wrong letter or gap upsets the row's length too, so those are told first and alone.
    _refuse(_unknown_letters(rows, legend))
    _refuse(_gaps(rows, legend))
    _refuse(_ragged(rows))
    typed = TypedMap(len(rows[0].letters), "".join(row.letters for row in rows))
    _refuse(_misplaced(typed, rows, dict(legend.cities)))
    return typed


def _refuse(faults: Iterator[Fault]) -> None:
    if found := list(islice(faults, _MOST_FAULTS)):
        raise BadInput(*found)


def _unknown_letters(rows: list[_Row], legend: Legend) -> Iterator[Fault]:
    meanings, reported = legend.meanings, set()
    for row in rows:
        for column, letter in enumerate(row.letters, 1):
            if letter in meanings or letter in reported:
                continue
            reported.add(letter)
            if (other := letter.swapcase()) in meanings:
                advice = f"Did you mean {quote(other)}, for {meanings[other]}?"
            elif letter in ",;|":
                advice = "Put spaces or nothing between the letters."
            else:
                advice = f"Choose from: {legend}."
            yield row.fault(column, f"{quote(letter)} is not a map letter", advice)


def _gaps(rows: list[_Row], legend: Legend) -> Iterator[Fault]:
    """A blank that was meant as a tile would otherwise vanish, and shorten every distance."""
    advice = (
        f"Type a letter such as {quote(legend.terrain[0][0])} for every tile,"
        " with a space between all of the letters or none."
    )
    for row in rows:
        uneven = 1 < len(row.typed.split()) < len(row.letters)
        wide = rf"\s{{{_WIDEST_GAP + 1}}}|\t\t"
        if gap := re.search(wide, row.typed) or (re.search(r"\s", row.typed) if uneven else None):
            column = len("".join(row.typed[: gap.start()].split())) + 1
            yield row.fault(column, "a blank is not a tile", advice)


def _ragged(rows: list[_Row]) -> Iterator[Fault]:
    width = Counter(len(row.letters) for row in rows).most_common(1)[0][0]
    model = next(row for row in rows if len(row.letters) == width)
    for row in rows:
        if (length := len(row.letters)) != width:
            yield row.fault(
                min(length, width) + 1,
                f"the row has {plural(length, 'tile')}, but row {model.number} has {width:,}",
                f"{'Add' if length < width else 'Remove'} {plural(abs(width - length), 'tile')}.",
            )


def _misplaced(typed: TypedMap, rows: list[_Row], cities: Mapping[str, str]) -> Iterator[Fault]:
    def fault(tile: int, cause: str, suggestion: str) -> Fault:
        row, column = typed.place(tile)
        return rows[row - 1].fault(column, cause, suggestion)

    depots = typed.find(DEPOT)
    if not typed.find("".join(cities)):
        choices = ", ".join(f"{name} ({letter})" for letter, name in cities.items())
        advice = f"Add one of: {choices}."
        if depots:
            yield fault(depots[0], "the map has no city for this depot to draw on", advice)
        else:
            yield Fault("", "the map has no city, so nothing supplies it", advice)
        return
    for tile in depots[MOST_DEPOTS:][:1]:
        yield fault(tile, f"the map has over {MOST_DEPOTS} depots", "Remove some.")
    for letter in (START, GOAL):
        for tile in typed.find(letter)[1:2]:
            yield fault(tile, f"this is a second {MARKERS[letter]}", f"Keep one {quote(letter)}.")
    for tile in typed.find(RAILHEAD):
        if typed.beside(tile).isdisjoint(cities):
            yield fault(tile, "this railhead touches no city", "Put it next to its city.")
