"""A design as plain data, for another process or machine that has none of the user's files."""

from dataclasses import dataclass, fields
from typing import Any

from balance.design.design import Design
from balance.design.features import Features
from balance.store.game_files import schema_of
from balance.store.open_roster import fitted

# These hold code, which the other side has a copy of, or the record of reads.
_LEFT_BEHIND = ("system", "schema", "_logs")


@dataclass(frozen=True)
class Parcel:
    features: Features
    system: str
    contents: dict[str, Any]

    @classmethod
    def of(cls, design: Design) -> "Parcel":
        system = type(design.system).__module__.rpartition(".")[2]
        names = (one.name for one in fields(design) if one.init and one.name not in _LEFT_BEHIND)
        return cls(design.schema.features, system, {name: getattr(design, name) for name in names})

    def open(self) -> Design:
        rules = {path: self.contents["values"][path] for path in self.contents["rule_paths"]}
        schema = schema_of(self.features, self.system)
        return Design(*fitted(self.features.system(self.system), schema, rules), **self.contents)
