from dataclasses import dataclass

from balance.design.sections import need_section
from balance.result import Result


def upkeep_of(design, unit):
    need_section(design, "upkeep")
    return design["upkeep.perHit"] * design[f"{unit}.hits"]


@dataclass(frozen=True, repr=False)
class Bill(Result):
    amount: int

    def as_json(self):
        return {"amount": self.amount}
