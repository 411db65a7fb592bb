"""The named things that claims are about, such as `[fight.assault]`, and their quantities."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from balance.combat.system import Quantity
from balance.design.design import Design
from balance.design.schema import Record


@dataclass(frozen=True)
class SubjectKind:
    """One kind of table in a claims file.

    `prepare` turns a table into whatever the kind's quantities are computed from, and raises
    BadInput for a name that the game does not have.
    """

    says: str
    model: type[Record]
    prepare: Callable[[Design, Any], Any]
    quantities: Callable[[Design], Mapping[str, Quantity]]
