"""What a script computes with: exact numbers, words, lists, units and tables of the rules."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from gmpy2 import mpq

from balance.design.errors import BadInput, bad_input, quote, suggest, unknown
from balance.design.numbers import number, public

Read = Callable[[str], Any]
Keys = Mapping[str, Mapping[str, str]]
# Each unit's hp and then its state variables, the attackers first.
State = tuple[Any, ...]

HP = "hp"
DEFAULT = "default"


class NeedsState(Exception):
    """A value was asked for without a state, and it turns out to depend on one."""


class NoState:
    def __getitem__(self, place: Any) -> Any:
        raise NeedsState


NO_STATE: Any = NoState()


def exact(value: Any) -> Any:
    """A design's value as a script sees it. A float is read by its digits."""
    if isinstance(value, int | str):
        return value
    if isinstance(value, tuple | list):
        return tuple(map(exact, value))
    return "" if value is None else _ratio(value)


@lru_cache(maxsize=4096)
def _ratio(value: float | Decimal | Fraction) -> Any:
    try:
        ratio = mpq(Fraction(str(value)) if isinstance(value, float | Decimal) else value)
    except (ValueError, TypeError):
        raise bad_input("", f"{quote(value)} is not a number", "Use a finite one.") from None
    return int(ratio) if ratio.denominator == 1 else ratio


@lru_cache(maxsize=4096)
def loosely(word: str) -> str:
    """A word, whatever its case and spacing."""
    return "_".join(word.casefold().replace("-", " ").replace("_", " ").split())


class Entries(dict[Any, Any]):
    """Values that are looked up when first asked for, so that only those count as read."""

    def __init__(self, look_up: Callable[[Any], Any]) -> None:
        self.look_up = look_up

    def __missing__(self, key: Any) -> Any:
        value = self[key] = self.look_up(key)
        return value


class ScriptUnit:
    """One unit of a fight. Its hp is at `place` in a state, and its state variables follow."""

    __slots__ = ("_read", "_stats", "entries", "id", "label", "name", "place")

    def __init__(
        self, unit: str, name: str, place: int, stats: Mapping[str, str], read: Read
    ) -> None:
        """`stats` gives the field behind each name that a script may use."""
        self.id, self.name, self.label, self.place = unit, name, name, place
        self._stats, self._read = stats, read
        self.entries = Entries(self._stat)

    def _stat(self, word: str) -> Any:
        if word == "id":
            return self.id
        stat = self._stats.get(word) or self._stats.get(loosely(word))
        if stat is None:
            raise unknown("stat", word, [HP, *self._stats])
        return exact(self._read(f"{self.id}.{stat}"))


class ScriptSide:
    """All the units of one side, living or dead."""

    def __init__(self, units: Sequence[ScriptUnit]) -> None:
        self.units = units

    def living(self, state: State) -> tuple[ScriptUnit, ...]:
        return tuple([unit for unit in self.units if state[unit.place]])


@lru_cache(maxsize=32)
def table_keys(rule_paths: tuple[str, ...]) -> Keys:
    """The keys of each table of the rules, by their loose spelling and their own. "" is the top."""
    keys: dict[str, dict[str, str]] = {"": {}}
    for parts in (path.split(".") for path in rule_paths):
        for depth, key in enumerate(parts):
            own = keys.setdefault(".".join(parts[:depth]), {})
            own[key] = key
            own.setdefault(loosely(key), key)
    return keys


class ScriptTable:
    """A table of the rules. `paths` has its own path, and then the defaults behind it."""

    def __init__(
        self, paths: Sequence[str], keys: Keys, read: Read, levels: int | None = None
    ) -> None:
        self.paths, self._keys, self._read, self._given_levels = paths, keys, read, levels
        self.entries = Entries(self._entry)

    @cached_property
    def _levels(self) -> int:
        return self._given_levels or _levels(self.paths[0], self._keys)

    def has(self, key: Any) -> bool:
        return self._key(self.paths[0], key) is not None

    def _key(self, path: str, key: Any) -> str | None:
        keys = self._keys.get(path, {})
        words = (key.id, key.name) if isinstance(key, ScriptUnit) else _as_words(key)
        return next(filter(None, (keys.get(w) or keys.get(loosely(w)) for w in words)), None)

    def _entry(self, key: Any) -> Any:
        found = []
        for path in self.paths:
            if path not in self._keys:
                found.append(path)
                continue
            names = dict.fromkeys((self._key(path, key), self._key(path, DEFAULT)))
            found += [f"{path}.{name}" for name in names if name]
        if not found:
            own, word = self.paths[0], key.id if isinstance(key, ScriptUnit) else _as_words(key)[0]
            advice = suggest(word, self._keys[own].values())
            raise bad_input("", f"{own} has no key {quote(word)}", f"{advice} Or add a default.")
        first = found[0]
        # One default value may stand for whole rows, and then more keys are to come.
        for_rows = loosely(first.rpartition(".")[2]) == DEFAULT and self._levels > 1
        if first in self._keys or for_rows:
            levels = None if first in self._keys else self._levels - 1
            return ScriptTable(found, self._keys, self._read, levels)
        return exact(self._read(first))


def _levels(path: str, keys: Keys) -> int:
    if path not in keys:
        return 0
    return 1 + max(_levels(f"{path}.{key}", keys) for key in set(keys[path].values()))


def _as_words(key: Any) -> tuple[str, ...]:
    if isinstance(key, str):
        return (key,)
    return (str(int(key)), str(bool(key))) if key in (0, 1) else (shown(key),)


def shown(value: Any) -> str:
    """
    >>> shown((mpq(7, 10), mpq(1, 3), True, "slow"))
    '[0.7, 1/3, True, "slow"]'
    """
    if isinstance(value, ScriptUnit):
        return value.label
    if isinstance(value, ScriptTable):
        return value.paths[0]
    if isinstance(value, str):
        return quote(value)
    if isinstance(value, tuple | range):
        return f"[{listed(map(shown, value[:13]), len(value))}]"
    if isinstance(value, bool):
        return str(value)
    if abs(value) >= 10**18:
        return "a vast number"
    if 10**6 % value.denominator == 0:
        return number(public(value), 6)
    return str(value) if value.denominator < 1000 else f"about {number(public(value), 4)}"


def listed(words: Iterable[str], count: int, most: int = 12) -> str:
    first = [word for word, _ in zip(words, range(most), strict=False)]
    return ", ".join(first) + (f" and {count - most:,} more" if count > most else "")


def not_a(kind: str, value: Any, suggestion: str) -> BadInput:
    return bad_input("", f"{shown(value)} is not {kind}", suggestion)
