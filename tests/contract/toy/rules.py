from pydantic import Field

from balance.design.schema import Record, Sections


class Upkeep(Record):
    perHit: int = Field(ge=0)


class UpkeepRules(Record):
    upkeep: Upkeep | None = None


SECTIONS = Sections(UpkeepRules)
