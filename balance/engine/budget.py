"""One budget for all solving. It counts work, not seconds, so every machine picks one method."""

from collections.abc import Callable
from typing import Any, NoReturn

from balance.design.errors import TooLarge

# What multiplying two numbers costs, where two floats cost 1.
Price = Callable[[Any, Any], float]

# About what one unit of a budget takes.
NANOSECONDS = 1_000

TOO_LARGE = "This fight is too large to solve. Try fewer units, hits or turns."


class Budget:
    """Work that may still be done. One unit is about one transition of a chain in floats."""

    def __init__(self, work: float, price: Price | None = None, refusal: str = TOO_LARGE) -> None:
        self.left, self.price, self.refusal = work, price, refusal
        self.transitions = 0

    def charge(self, work: float) -> None:
        self.left -= work
        if self.left < 0:
            self.refuse()

    def refuse(self) -> NoReturn:
        raise TooLarge(self.refusal)

    def count(self, transitions: int) -> None:
        """Pay for transitions, as they would cost in floats."""
        self.transitions += transitions
        self.charge(transitions)

    def surcharge(self, products: int, mass: Any, chance: Any) -> None:
        """Pay what products of numbers like these two cost on top of that."""
        if self.price:
            self.charge(products * (self.price(mass, chance) - 1))


def exact_price(mass: Any, chance: Any) -> float:
    """A product of fractions costs more as they grow."""
    return float(1 + (mass.denominator.bit_length() + chance.denominator.bit_length()) / 1500)


def long_exact_price(mass: Any, chance: Any) -> float:
    """Where both may be long: reducing the product then costs far more than their lengths added."""
    both = mass.denominator.bit_length() * chance.denominator.bit_length()
    return exact_price(mass, chance) + float(both) / 1_000_000
