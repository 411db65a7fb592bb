"""Checking records against pydantic models, with faults told in plain words."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from balance.design.errors import BadInput, Fault, quote, suggest
from balance.design.formula import parse

Location = tuple[str | int, ...]


class Record(BaseModel):
    """A table in a user's file: no unknown keys, and no silent conversions."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)


R = TypeVar("R", bound=Record)


def as_id(name: str) -> str:
    """
    >>> as_id(" Field  Gun ")
    'field_gun'
    """
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFC", name).strip().casefold())


def _one_line(text: str) -> str:
    if not text.strip():
        raise bad_value("it is empty", "Write some text.")
    if not text.isprintable() and any(unicodedata.category(c) in ("Cc", "Cs") for c in text):
        raise bad_value("it holds a line break or control character", "Keep it to one line.")
    return text


def _formula(text: str) -> str:
    parse(text)
    return text


def _distinct(items: list[Any]) -> list[Any]:
    seen = set()
    for item in items:
        if item in seen:
            raise bad_value(f"{quote(item)} is listed twice", "Remove one.")
        seen.add(item)
    return items


def bad_value(cause: str, suggestion: str) -> BadInput:
    """For validators: the place is added once the field is known."""
    return BadInput(Fault("", cause, suggestion))


Line = Annotated[str, Field(max_length=500), AfterValidator(_one_line)]
Identifier = Annotated[str, Field(pattern=r"^\w+$", max_length=100)]
FormulaText = Annotated[str, AfterValidator(_formula)]
Permille = Annotated[int, Field(ge=0, le=100_000)]
Distinct = AfterValidator(_distinct)


@dataclass(frozen=True)
class UnitRule:
    """A constraint across a unit's `fields`; the first of them takes the blame.

    `test` gets their values and then the game's rules by path, and returns what is wrong.
    """

    rule: str
    fields: tuple[str, ...]
    test: Callable[..., str | None]
    suggestion: str


@dataclass(frozen=True)
class Sections:
    """A mechanic's part of rules.toml, which a game may leave out.

    `unit_rules` hold for whichever systems have their fields. `vet` is given the whole design, and
    raises BadInput if the sections name something that the game lacks.
    """

    model: type[Record]
    unit_rules: tuple[UnitRule, ...] = ()
    vet: Callable[[Any], None] = lambda design: None


def validated(model: type[R], record: Any) -> R:
    """The record as a model, or every fault in it by dotted key."""
    try:
        return model.model_validate(record)
    except ValidationError as error:
        raise BadInput(*(f.within(dotted(where)) for where, f in explain(model, error))) from None


def dotted(location: Location) -> str:
    return ".".join(part for part in location if isinstance(part, str) and part != "[key]")


def explain(model: type[Record], error: ValidationError) -> Iterator[tuple[Location, Fault]]:
    """Each of pydantic's errors as a location and a fault that has no place yet."""
    for details in error.errors():
        inner = details.get("ctx", {}).get("error")
        faults = inner.faults if isinstance(inner, BadInput) else [_fault(model, details)]
        yield from ((details["loc"], fault) for fault in faults)


_KINDS = {
    "int_type": ("a whole number", "Write digits only, without quotes or a decimal point."),
    "float_type": ("a number", "Write digits only, without quotes."),
    "bool_type": ("true or false", "Write true or false, without quotes."),
    "string_type": ("text", "Put it in double quotes."),
    "list_type": ("a list", 'Write it as ["a", "b"].'),
    "dict_type": ("a table", "Give it keys and values."),
    "model_type": ("a table", "Give it keys and values."),
}


def _fault(model: type[Record], details: ErrorDetails) -> Fault:
    kind, limits, given = details["type"], details.get("ctx", {}), shown(details["input"])
    if kind == "missing":
        return Fault("", "it is missing", "Add it.")
    if kind == "extra_forbidden":
        known = _keys_beside(model, details["loc"])
        return Fault("", "no such key", suggest(str(details["loc"][-1]), known))
    if kind in _KINDS:
        return Fault("", f"{given} is not {_KINDS[kind][0]}", _KINDS[kind][1])
    if kind == "greater_than_equal":
        return Fault("", f"{given} is too low", f"Use {limits['ge']:,} or more.")
    if kind == "less_than_equal":
        return Fault("", f"{given} is too high", f"Use {limits['le']:,} or less.")
    if kind == "literal_error":
        choices = [c.strip("'") for c in limits["expected"].replace(" or ", ", ").split(", ")]
        return Fault("", f"{given} is not allowed", suggest(str(details["input"]), choices))
    if kind == "string_pattern_mismatch":
        return Fault("", f"{given} cannot be an id", "Use letters, digits and underscores only.")
    if kind in ("too_short", "too_long", "string_too_long"):
        size = (
            f"at least {limits['min_length']}"
            if kind == "too_short"
            else f"at most {limits['max_length']:,}"
        )
        what = "characters" if kind == "string_too_long" else "in the list"
        return Fault("", f"it is too {kind.rpartition('_')[2]}", f"Give it {size} {what}.")
    return Fault("", f"{given} is not allowed", f"{details['msg']}.")


def shown(value: Any) -> str:
    """A value as its file would spell it."""
    if isinstance(value, str):
        return quote(value)
    if isinstance(value, int) and value.bit_length() > 200:
        return "the number"
    return quote(value if isinstance(value, Decimal) else json.dumps(value, default=str))[1:-1]


def _keys_beside(model: type[Record], location: Sequence[str | int]) -> list[str]:
    """The keys of the model that holds the last part of `location`."""
    fields = {field.alias or name: field for name, field in model.model_fields.items()}
    for index, part in enumerate(location[:-1]):
        if part in fields and (inner := _model_in(fields[str(part)].annotation)):
            return _keys_beside(inner, location[index + 1 :])
    return list(fields)


def _model_in(annotation: Any) -> type[Record] | None:
    if isinstance(annotation, type) and issubclass(annotation, Record):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)


def flatten(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested tables as dotted paths, with lists frozen.

    >>> flatten({"combat": {"low": 50}, "exempt": ["garrison"]})
    {'combat.low': 50, 'exempt': ('garrison',)}
    """
    flat: dict[str, Any] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            flat |= flatten(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = tuple(value) if isinstance(value, list) else value
    return flat


def nest(flat: Mapping[str, Any]) -> dict[str, Any]:
    """The inverse of `flatten`."""
    table: dict[str, Any] = {}
    for path, value in flat.items():
        *parents, key = path.split(".")
        inner = table
        for parent in parents:
            inner = inner.setdefault(parent, {})
        inner[key] = list(value) if isinstance(value, tuple) else value
    return table
