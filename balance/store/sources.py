"""sources.toml: where each value comes from."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from pydantic import Field, model_validator

from balance.design.errors import Faults, bad_input
from balance.design.provenance import Provenance, Source
from balance.design.schema import Line, Record, bad_value, shown, validated

KINDS: tuple[Provenance, ...] = ("stated", "derived", "assumed", "edited")


class Entry(Record):
    value: Any = None
    stated: Line | None = None
    derived: Line | None = None
    assumed: Line | None = None
    edited: Line | None = None
    note: str = ""
    least: int | None = None
    most: int | None = None
    others: list[int | Line] = Field(default_factory=list)

    @model_validator(mode="after")
    def _has_one_provenance(self) -> "Entry":
        if sum(getattr(self, kind) is not None for kind in KINDS) != 1:
            raise bad_value("it needs one provenance", 'Add one, as in stated = "Manual, p. 4".')
        return self


@dataclass(frozen=True)
class Vouched:
    """A source, and the value that it vouches for, if it names one."""

    source: Source
    value: Any

    def source_of(self, value: Any, file: str) -> Source:
        """The source of the value that `file` holds now, which may have been changed by hand."""
        if self.value is None:
            return self.source
        vouched = tuple(self.value) if isinstance(self.value, list) else self.value
        if _unordered(vouched) == _unordered("null" if value is None else value):
            return self.source
        was = f"was {shown(self.value)}, {self.source.provenance}: {self.source.reference}"
        return Source("edited", file, was)


def _unordered(value: Any) -> Any:
    if isinstance(value, Decimal):
        return float(value)
    return sorted(map(str, value)) if isinstance(value, tuple) else value


def read_sources(tables: Mapping[str, Any], place: str) -> dict[str, Vouched]:
    faults, found = Faults(), {}
    for path, table in entries(tables):
        with faults.at(f"{place}, {path}"):
            if not isinstance(table, Mapping):
                raise bad_input("", "it is not an entry", 'Write { stated = "Manual, p. 4" }.')
            entry = validated(Entry, table)
            kind = next(kind for kind in KINDS if getattr(entry, kind))
            bounds = entry.least, entry.most, tuple(entry.others)
            source = Source(kind, getattr(entry, kind), entry.note, *bounds)
            found[path] = Vouched(source, entry.value)
    faults.raise_any()
    return found


def entries(tables: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """An entry is a table that holds no tables."""
    for key, inner in tables.items():
        if isinstance(inner, Mapping) and (
            not inner or any(isinstance(value, Mapping) for value in inner.values())
        ):
            yield from entries(inner, f"{prefix}{key}.")
        else:
            yield prefix + key, inner
