"""What a saved variant remembers of a re-tune, so that it can explain itself."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from balance.design.design import Design
from balance.design.schema import Record
from balance.store import toml_text

# No unit or section can have this name, as theirs have no hyphens.
TABLE = "re-tune"

FromTo = Annotated[list[int | float], Field(min_length=2, max_length=2)]


class RecordedEdit(Record):
    """One sentence of a repair, with each value before and after it."""

    says: str
    why: str = ""
    values: dict[str, FromTo]


class RepairRecord(Record):
    """`changed` are the paths of the designer's own change, and `says` their words for it."""

    says: str = ""
    changed: list[str] = Field(default_factory=list)
    edit: list[RecordedEdit] = Field(default_factory=list)

    def standing(self, design: Design) -> dict[str, int | float]:
        """Each value that is still as the repair left it, with what it was before the repair."""
        first = {path: old for one in reversed(self.edit) for path, (old, _) in one.values.items()}
        last = {path: new for one in self.edit for path, (_, new) in one.values.items()}
        return {path: first[path] for path in last if design.values.get(path) == last[path]}

    def lines(self) -> Iterator[str]:
        yield f"[{TABLE}]"
        if self.says:
            yield f"says = {toml_text.value(self.says)}"
        yield f"changed = {toml_text.value(self.changed)}"
        for one in self.edit:
            yield from ("", f"[[{TABLE}.edit]]", f"says = {toml_text.value(one.says)}")
            if one.why:
                yield f"why = {toml_text.value(one.why)}"
            for path, ends in one.values.items():
                yield f"values.{toml_text.key(path)} = {toml_text.value(ends)}"
