"""Numbers that are counted in a stat's units, as a rate of repair is counted in hits."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import get_args

from balance.design.design import Design
from balance.design.schema import Record


@dataclass(frozen=True)
class InUnitsOf:
    """Marks a field that must be rescaled along with `stat`, of which it counts `per` to the point.

    If it is a bonus, `added_to` is the path of the number that it adds to. A rate is not
    compared with the stat but spread over it, so it moves by the stat's mean change.
    """

    stat: str
    per: int = 1
    added_to: str = ""
    is_rate: bool = False


def dimensions(design: Design) -> dict[str, InUnitsOf]:
    """Each path of this game whose field is so marked."""
    of_units = dict(_marked(design.schema.unit, ""))
    found = {f"{unit}.{name}": mark for unit in design.units for name, mark in of_units.items()}
    found |= dict(_marked(design.schema.rules, ""))
    return {path: mark for path, mark in found.items() if path in design}


def _marked(model: type[Record], prefix: str) -> Iterator[tuple[str, InUnitsOf]]:
    for name, field in model.model_fields.items():
        path = prefix + (field.alias or name)
        yield from ((path, mark) for mark in field.metadata if isinstance(mark, InUnitsOf))
        for kind in (field.annotation, *get_args(field.annotation)):
            if isinstance(kind, type) and issubclass(kind, Record):
                yield from _marked(kind, f"{path}.")
