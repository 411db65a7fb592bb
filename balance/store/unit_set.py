"""Reading a unit set: all of it, or every fault in it (US-700 to US-800)."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema

from balance.design.design import as_id
from balance.design.errors import BadInput, Fault, quote
from balance.design.schema import Line, Location, Record, dotted, explain
from balance.design.validation import SCHEMA_RULE, Schema, UnitFault
from balance.store.json_file import JsonFile, read_json
from balance.store.text import check_version

MAX_UNITS = 20_000


class Envelope(Record):
    """A unit set (US-700)."""

    setId: Line
    schemaVersion: int = Field(ge=1)
    units: list[Any] = Field(min_length=1, max_length=MAX_UNITS)


@dataclass(frozen=True)
class UnitSet:
    """`units` holds each unit's fields, flat, by id."""

    set_id: str
    units: Mapping[str, Mapping[str, Any]]


def read_unit_set(path: Path, schema: Schema, rules: Mapping[str, Any], *, cite: bool) -> UnitSet:
    """With `cite`, a fault names the rule of Every Last City that it breaks."""
    file = read_json(path)
    document = file.value if isinstance(file.value, dict) else {}
    if type(version := document.get("schemaVersion")) is int and version > 0:
        check_version(version, f"{file.place}, schemaVersion")
    records = document["units"] if isinstance(document.get("units"), list) else []
    found = [(file.line(one[0]), *one) for one in _faults(file, records, schema, rules)]
    twice = Fault("", "the key appears twice", "Keep one.")
    found += [(line, location, twice, "US-720") for location, line in file.repeats()]
    if found:
        found.sort(key=lambda entry: entry[0])
        raise BadInput(
            *(
                _placed(file, records, line, location, fault, rule if cite else "")
                for line, location, fault, rule in found
            )
        )
    return UnitSet(document["setId"], {unit["id"]: schema.flat_unit(unit) for unit in records})


def _faults(
    file: JsonFile, records: list[Any], schema: Schema, rules: Mapping[str, Any]
) -> Iterator[tuple[Location, Fault, str]]:
    try:
        Envelope.model_validate(file.value)
    except ValidationError as error:
        yield from ((location, fault, "US-700") for location, fault in explain(Envelope, error))
    first_use: dict[str, int] = {}
    for index, record in enumerate(records[:MAX_UNITS]):
        for found in schema.unit_faults(record, rules):
            rule = _schema_rules(found) if found.rule == SCHEMA_RULE else found.rule
            yield ("units", index, *found.location), found.fault, rule
        if (unit := _id_of(record)) and (
            first := first_use.setdefault(as_id(unit), index)
        ) != index:
            cause = f"{quote(unit)} is already the id on line {file.line(('units', first, 'id'))}"
            yield ("units", index, "id"), Fault("", cause, "Give each unit its own."), "US-730"


def _id_of(record: Any) -> str | None:
    unit = record.get("id") if isinstance(record, dict) else None
    return unit if isinstance(unit, str) else None


def _placed(
    file: JsonFile, records: list[Any], line: int, location: Location, fault: Fault, rule: str
) -> Fault:
    unit, field = None, dotted(location)
    if location[:1] == ("units",) and len(location) > 1 and isinstance(index := location[1], int):
        named = _id_of(records[index]) if index < len(records) else None
        unit, field = named or f"unit {index + 1}", dotted(location[2:])
    what = quote(".".join(filter(None, (unit, field))) or "the file")[1:-1]
    about = {"unit": unit, "field": field, "line": line, "rule": rule}
    place = f"{file.place}, line {line}, {what}"
    return replace(fault, about=about).within(f"{place} ({rule})" if rule else place)


def _schema_rules(found: UnitFault) -> str:
    """US-720, and the narrower rule if there is one."""
    if "whole number" in found.fault.cause:
        return "US-720, US-030"
    closed = {"class": "US-720, US-090", "flags": "US-720, US-470"}
    return closed.get(dotted(found.location), "US-720")


def json_schema(schema: Schema) -> dict[str, Any]:
    """The unit-set format for editors. It cannot express the rules that span fields."""
    units = Annotated[list[schema.unit], Envelope.model_fields["units"]]  # type: ignore[name-defined]
    model = create_model("UnitSet", __base__=Envelope, units=(units, ...))
    return {"$schema": GenerateJsonSchema.schema_dialect, **model.model_json_schema()}
