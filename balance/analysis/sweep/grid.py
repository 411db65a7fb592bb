"""The paths of a sweep and the values that each takes, checked before any work is done."""

import operator
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product
from math import prod
from numbers import Real
from typing import Any

from balance.design.design import Design
from balance.design.errors import BadInput, Fault, Faults, Lacking, bad_input, quote
from balance.design.ranges import legal_range
from balance.design.stats import finest_place, held, is_number

MAX_POINTS = 100_000
MAX_PATHS = 6

_WHOLE = r"[-+]?[0-9]{1,18}"
_NUMBER = rf"{_WHOLE}(?:\.[0-9]{{1,9}})?%?"
_RANGE = re.compile(rf"({_NUMBER})\s*\.\.\s*({_NUMBER})(?:\s*(?::|step)\s*({_NUMBER}))?")
_SYNTAX = "Write 3..8, or 0..1000:50 for a step, or a list such as 3,5,8."


@dataclass(frozen=True)
class Axis:
    """`today` is the game's own value, which need not be among the `values`."""

    path: str
    values: tuple[Any, ...]
    today: Any

    @property
    def numeric(self) -> bool:
        return all(map(is_number, self.values))


def size(axes: Iterable[Axis]) -> int:
    return prod(len(axis.values) for axis in axes)


def values_at(axes: Sequence[Axis], index: int) -> dict[str, Any]:
    """The values of one point, counting with the last path fastest."""
    found = []
    for axis in reversed(axes):
        index, place = divmod(index, len(axis.values))
        found.append((axis.path, axis.values[place]))
    return dict(reversed(found))


def read_grid(design: Design, over: Mapping[str, Any]) -> tuple[Axis, ...]:
    if not isinstance(over, Mapping) or not over:
        raise bad_input("sweep", "it has no path to vary", 'Give one: {"infantry.def": "3..8"}.')
    if len(over) > MAX_PATHS:
        raise bad_input("sweep", f"it has {len(over)} paths", f"Use {MAX_PATHS} or fewer.")
    faults = Faults()
    listed: dict[str, list[Any]] = {}
    for text, given in over.items():
        with faults.at():
            path = _path(design, str(text))
            with faults.at(path):
                if path in listed:
                    raise bad_input("", "it is swept twice", "Give all its values at once.")
                listed[path] = _listed(design, path, given)
    faults.raise_any()
    if (points := prod(map(len, listed.values()))) > MAX_POINTS:
        shape = " × ".join(f"{len(values):,}" for values in listed.values())
        raise _too_many(" × ".join(listed), f"{shape} makes {points:,} points")
    axes = []
    for path in listed:
        with faults.at():
            axes.append(Axis(path, _checked(design, path, listed), design.values[path]))
    faults.raise_any()
    return tuple(axes)


def _too_many(place: str, cause: str) -> BadInput:
    advice = f"Keep to {MAX_POINTS:,} points: narrow a range, or add a step as in 0..1000:50."
    return bad_input(place, cause, advice)


def _path(design: Design, text: str) -> str:
    try:
        return design.path(text)
    except Lacking as error:
        raise bad_input(text, str(error).rstrip("."), "Sweep another path.") from None


def _listed(design: Design, path: str, given: Any) -> list[Any]:
    if isinstance(given, str):
        given = _choices(design, path) if given.strip() == "all" else _typed(given)
    elif isinstance(given, set | frozenset):
        given = sorted(given, key=str)
    elif not isinstance(given, Iterable):
        given = [given]
    values = list(islice(given, MAX_POINTS + 1))
    if len(values) > MAX_POINTS:
        raise _too_many("", "it has too many values")
    if not values:
        raise bad_input("", "it has no values", _SYNTAX)
    return values if isinstance(design.values[path], str) else list(map(_whole, values))


def _choices(design: Design, path: str) -> tuple[Any, ...]:
    choices = legal_range(design, path).choices
    if not choices or isinstance(design.values[path], tuple):
        raise bad_input("", '"all" needs a ruling or another short list of choices', _SYNTAX)
    return choices


def _typed(text: str) -> Iterator[Any]:
    """
    >>> list(_typed("1, 4..8:2, min(A, D), 'a, b'"))
    ['1', 4, 6, 8, 'min(A, D)', 'a, b']
    """
    for item in filter(None, map(str.strip, _split(text))):
        if quoted := re.fullmatch(r""""([^"]*)"|'([^']*)'""", item):
            yield quoted[1] or quoted[2] or ""
        elif found := _RANGE.fullmatch(item):
            yield from _range(item, *found.groups())
        elif ".." in item or re.fullmatch(r"\d+(:\d+)+", item):
            raise bad_input("", f"{quote(item)} is not a range of numbers", _SYNTAX)
        else:
            yield item


def _range(item: str, start: str, end: str, by: str | None) -> Iterator[int | float]:
    """Without a step, it goes by the finest decimal place of its ends.

    >>> list(_typed("0.5..0.7, 50%..70%:10%"))
    [0.5, 0.6, 0.7, 0.5, 0.6, 0.7]
    """
    first, last = _exact(start), _exact(end)
    step = _exact(by) if by else finest_place(map(held, (first, last)))
    if first > last:
        raise bad_input("", f"{quote(item)} runs backwards", f"Write {end}..{start}.")
    if step <= 0:
        raise bad_input("", f"the step of {quote(item)} is {by}", "Use more than 0.")
    return (held(first + count * step) for count in range((last - first) // step + 1))


def _exact(text: str) -> Fraction:
    return Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1)


def _split(text: str) -> Iterator[str]:
    """The parts between commas, leaving alone those inside brackets or quotes."""
    depth = start = 0
    for match in re.finditer(r""""[^"]*"|'[^']*'|[][(),]""", text):
        if match[0] in "([":
            depth += 1
        elif match[0] in ")]":
            depth -= 1
        elif match[0] == "," and depth <= 0:
            yield text[start : match.start()]
            start = match.end()
    yield text[start:]


def _whole(value: Any) -> Any:
    """Whole numbers as ints, however they come: numpy's `linspace` gives floats."""
    if isinstance(value, str):
        return int(value) if re.fullmatch(_WHOLE, value.strip()) else value
    if isinstance(value, bool):
        return value
    if hasattr(value, "__index__"):
        return operator.index(value)
    if isinstance(value, Real) and float(value).is_integer():
        return round(value)
    # A sum such as 0.1 + 0.2 is meant as the decimal beside it.
    return round(float(value), 12) if isinstance(value, float) else value


def _checked(design: Design, path: str, listed: Mapping[str, list[Any]]) -> tuple[Any, ...]:
    """The values as the game holds them, without repeats."""
    values = listed[path]
    # Checking a rule takes milliseconds, and whole numbers go out of range only at the ends.
    by_ends = type(design.values[path]) is int and all(type(value) is int for value in values)
    faults, kept = Faults(), []
    for value in (min(values), max(values)) if by_ends else values:
        with faults.at():
            kept.append(_held(design, path, value, listed))
        if len(faults.found) >= 3:
            break
    faults.raise_any()
    return tuple(dict.fromkeys(values if by_ends else kept))


def _held(design: Design, path: str, value: Any, listed: Mapping[str, list[Any]]) -> Any:
    """A value is sound if the game takes it alone, or at some corner of the other paths."""
    ends = [[(p, v[0]), (p, v[-1])] for p, v in listed.items() if p != path]
    refusals: list[tuple[Fault, ...]] = []
    for others in ((), *filter(None, product(*ends))):
        try:
            return design.edit({**dict(others), path: value}).values[path]
        except BadInput as error:
            refusals.append(error.faults)
    # A rule across several values may blame another path, so say which value broke it.
    raise BadInput(
        *(f if f.place.startswith(path) else f.within(f"{path}={value}") for f in refusals[0])
    )
