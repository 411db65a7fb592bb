"""What a merchant ship earns each nation, and how soon it pays for itself."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from typing import Any

from balance.design.design import Design
from balance.design.names import named
from balance.design.numbers import Number, plain
from balance.design.provenance import Basis
from balance.mechanics.structures.rules import need
from balance.result import Result


def _lists(design: Design) -> list[str]:
    prefix = "merchants.lists."
    return [path.removeprefix(prefix) for path in design.rule_paths if path.startswith(prefix)]


def _listed_in(design: Design, nation: str) -> tuple[str, ...]:
    return tuple(name for name in _lists(design) if nation in design[f"merchants.lists.{name}"])


def read_nation(design: Design, text: object) -> str:
    need(design, "merchants", "merchant ships")
    return named("nation", text, design["merchants.nations"])


def income(design: Design, nation: str) -> int:
    """PUs a turn from one sea zone. Where the lists agree, the choice of list does not matter."""
    listed, chosen = _listed_in(design, nation), "merchants.favoured"
    if not listed or chosen not in design:
        return int(design["merchants.income"])
    favoured = len(listed) == len(_lists(design)) or design[chosen] in listed
    return int(design["merchants.favouredIncome" if favoured else "merchants.income"])


def _price(design: Design) -> Number:
    return design.system.price(design, design.unit(design["merchants.unit"]))


def payback(design: Design, nation: str) -> int | None:
    """Whole turns in which a ship alone in its zone earns its price; None if it earns nothing."""
    earned = income(design, nation)
    return ceil(Fraction(_price(design)) / earned) if earned else None


@dataclass(frozen=True)
class MerchantTrade:
    nation: str
    income: int
    payback: int | None
    listed_in: tuple[str, ...]
    basis: Basis


@dataclass(frozen=True, eq=False, repr=False)
class MerchantIncome(Result):
    design: Design
    price: Number
    lists: tuple[str, ...]
    nations: tuple[MerchantTrade, ...]
    basis: Basis

    @property
    def disputed(self) -> tuple[str, ...]:
        """The nations that some lists name and others do not."""
        return tuple(one.nation for one in self.nations if 0 < len(one.listed_in) < len(self.lists))

    def as_json(self) -> dict[str, Any]:
        keys = ("nation", "income", "payback", "listed_in")
        return {
            "nations": [{key: getattr(one, key) for key in keys} for one in self.nations],
            "price": plain(self.price),
            "disputed": list(self.disputed),
            "assumes": list(self.basis.assumed),
        }


def merchants(design: Design) -> MerchantIncome:
    need(design, "merchants", "merchant ships")
    reading, trades = design.recording(), []
    for nation in reading["merchants.nations"]:
        own = reading.recording()
        figures = income(own, nation), payback(own, nation), _listed_in(own, nation)
        trades.append(MerchantTrade(nation, *figures, own.basis()))
    price = _price(reading)
    return MerchantIncome(design, price, tuple(_lists(design)), tuple(trades), reading.basis())
