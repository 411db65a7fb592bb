"""A design as plain data, for another process or machine that has none of the user's files."""

from dataclasses import dataclass, fields
from typing import Any

from balance.design.design import Design
from balance.store.game_files import schema_of
from balance.store.open_roster import fitted
from balance.systems import SYSTEMS

# These hold code, which the other side has a copy of, or the record of reads.
_LEFT_BEHIND = ("system", "schema", "_logs")


@dataclass(frozen=True)
class Parcel:
    system: str
    contents: dict[str, Any]

    @classmethod
    def of(cls, design: Design) -> "Parcel":
        system = next(name for name, one in SYSTEMS.items() if type(one) is type(design.system))
        names = (one.name for one in fields(design) if one.init and one.name not in _LEFT_BEHIND)
        return cls(system, {name: getattr(design, name) for name in names})

    def open(self) -> Design:
        rules = {path: self.contents["values"][path] for path in self.contents["rule_paths"]}
        return Design(*fitted(SYSTEMS[self.system], schema_of(self.system), rules), **self.contents)
