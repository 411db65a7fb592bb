"""Errors that a designer can act on: the place, the cause and a suggestion."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from math import inf
from numbers import Integral, Real
from typing import Any


@dataclass(frozen=True)
class Fault:
    """One thing wrong with the input. `about` has the parts of its place, for programs."""

    place: str
    cause: str
    suggestion: str = ""
    about: Mapping[str, object] = field(default_factory=dict, compare=False)

    def __str__(self) -> str:
        head = f"{self.place}: " if self.place else ""
        return f"{head}{self.cause}. {self.suggestion}".rstrip()

    def within(self, place: str) -> "Fault":
        return replace(self, place=", ".join(filter(None, (place, self.place))))


class BalanceError(Exception):
    """Anything that the workbench reports to its user, as opposed to a bug."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a traceback through our code.
        return str(self).splitlines()


class BadInput(BalanceError, ValueError):
    """A file, name, formula or value is wrong. Commands exit with status 2."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


class NoAnswer(BalanceError):
    """The input is sound but the question has no answer. Commands exit with status 1."""


class Lacking(NoAnswer):
    """The question is about something that this game or roster does not have."""


class Misfit(BadInput, NoAnswer):
    """Input that other values would suit: bad when typed, but only a failure in a claim."""


class TooLarge(NoAnswer):
    """The question is past the solver's budget."""


def bad_input(place: str, cause: str, suggestion: str = "") -> BadInput:
    return BadInput(Fault(place, cause, suggestion))


def quote(value: object) -> str:
    """The user's own text, short enough for one line and safe for a terminal."""
    text = "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(value))
    return f'"{text}"' if len(text) <= 80 else f'"{text[:77]}..."'


def whole(place: str, value: object, least: int, most: int) -> int:
    """A count that a user gave, once it is known to be one."""
    wanted = f"a whole number from {least:,} to {most:,}"
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise bad_input(place, f"{quote(value)} is not a whole number", f"Use {wanted}.")
    if not least <= int(value) <= most:
        raise _out_of_range(place, value, wanted)
    return int(value)


def within(place: str, value: Any, least: float, most: float = inf, *, above: bool = False) -> None:
    """Refuse what is not a number from `least`, or `above` it, up to `most`."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not is_number or not least <= value <= most or (above and value == least):
        upper = "" if most == inf else f", up to {most:,}"
        raise _out_of_range(place, value, f"a number {'above' if above else 'from'} {least}{upper}")


def _out_of_range(place: str, value: object, wanted: str) -> BadInput:
    return bad_input(place, f"{quote(value)[1:-1]} is out of range", f"Use {wanted}.")


def suggest(word: str, known: Iterable[str]) -> str:
    """The nearest known word, or else what there is to choose from.

    >>> suggest("infantary", ["scout", "infantry"])
    'Did you mean "infantry"?'
    >>> suggest("dragon", ["scout", "infantry"])
    'Choose from: scout, infantry.'
    """
    names = {name.casefold(): name for name in known}
    if close := get_close_matches(word.casefold()[:200], names, n=1):
        return f"Did you mean {quote(names[close[0]])}?"
    if not names:
        return "There are none to choose from."
    listed = list(names.values())
    return f"Choose from: {', '.join(listed[:45])}{', ...' if len(listed) > 45 else '.'}"


def unknown(kind: str, word: str, known: Iterable[str], place: str = "") -> BadInput:
    return bad_input(place, f"no {kind} {quote(word)}", suggest(word, known))


@contextmanager
def at(place: str) -> Iterator[None]:
    """Put an outer place in front of any fault raised inside."""
    try:
        yield
    except BadInput as error:
        raise type(error)(*(fault.within(place) for fault in error.faults)) from None


class Faults:
    """Gathers faults so that one pass reports them all."""

    def __init__(self) -> None:
        self.found: list[Fault] = []

    @contextmanager
    def at(self, place: str = "") -> Iterator[None]:
        try:
            yield
        except BadInput as error:
            self.found += [fault.within(place) for fault in error.faults]

    def raise_any(self) -> None:
        if self.found:
            raise BadInput(*dict.fromkeys(self.found))
