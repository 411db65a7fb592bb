"""A script's draws: their arguments checked, and their results taken from a source of luck."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from balance.design.errors import bad_input
from balance.design.script.limits import MAX_DICE, MAX_SIDES
from balance.design.script.operations import as_list, as_number, as_whole
from balance.design.script.values import not_a, shown
from balance.engine.budget import Budget
from balance.engine.luck import Draw, Luck

_TERM = re.compile(r"([-+]?)(?:([0-9]{0,9})d([0-9]{1,9})|([0-9]{1,9}))")
_DICE = re.compile(r"-?(?:[0-9]*d)?[0-9]+(?:[-+](?:[0-9]*d)?[0-9]+){0,9}")


class Draws:
    def __init__(self, luck: Luck, budget: Budget) -> None:
        self.luck, self.budget = luck, budget
        self.ways: dict[str, Callable[..., Draw[Any]]] = {
            "chance": self._chance,
            "roll": self._roll,
            "dice": self._dice,
            "between": self._between,
            "successes": self._successes,
            "pick": self._pick,
        }

    def _chance(self, p: Any) -> Draw[bool]:
        return self.luck.chance(as_chance(p))

    def _successes(self, tries: Any, p: Any) -> Draw[int]:
        return self.luck.successes(((_within(tries, 0, MAX_DICE, "tries"), as_chance(p)),))

    def _dice(self, count: Any, sides: Any) -> Draw[tuple[int, ...]]:
        return self.luck.dice(*_some_dice(count, sides))

    def _between(self, first: Any, last: Any) -> Draw[int]:
        low, high = as_whole(first), as_whole(last)
        if not 0 <= high - low < MAX_SIDES:
            cause = f"there is no drawing between {shown(low)} and {shown(high)}"
            raise bad_input("", cause, f"Put the lower first, and keep them within {MAX_SIDES:,}.")
        return self.luck.between(low, high)

    def _roll(self, dice: Any, sides: Any = None) -> Draw[int]:
        if sides is not None:
            return self.luck.roll(*_some_dice(dice, sides))
        if not isinstance(dice, str):
            return [(as_whole(dice), self.luck.one)]
        bonus, terms = read_dice(dice)
        totals = {bonus: self.luck.one}
        for sign, count, faces in terms:
            ways, before, totals = self.luck.roll(count, faces), totals, {}
            self.budget.charge(len(ways) * len(before))
            for total, weight in before.items():
                for value, chance in ways:
                    key = total + sign * value
                    totals[key] = totals.get(key, 0) + weight * chance
        return list(totals.items())

    def _pick(self, choices: Any, weights: Any = None) -> Draw[Any]:
        items = as_list(choices)
        if not items:
            raise bad_input("", "pick has nothing to choose from", "Test count(...) first.")
        shares = [1] * len(items) if weights is None else [*map(as_number, as_list(weights))]
        if len(shares) != len(items) or min(shares) < 0 or not any(shares):
            cause = f"{shown(weights)} are not weights for {shown(items)}"
            raise bad_input("", cause, "Give each item one, none below 0 and some above it.")
        self.budget.charge(len(items))
        return [(items[index], weight) for index, weight in self.luck.pick(shares)]


def as_chance(p: Any) -> Any:
    if not 0 <= as_number(p) <= 1:
        advice = "Write 70% or 0.7, and hold a sum in range with min(1, max(0, p))."
        if type(p) is int and 2 < p <= 100:
            advice = "If it is a percentage, divide it by 100."
        raise not_a("a chance from 0 to 1", p, advice)
    return p


def _within(value: Any, least: int, most: int, what: str) -> int:
    if not least <= as_whole(value) <= most:
        raise bad_input("", f"there cannot be {shown(value)} {what}", f"Use {least} to {most:,}.")
    return int(value)


def _some_dice(count: Any, sides: Any) -> tuple[int, int]:
    return _within(count, 0, MAX_DICE, "dice"), _within(sides, 1, MAX_SIDES, "sides")


@lru_cache(maxsize=1024)
def read_dice(text: str) -> tuple[int, tuple[tuple[int, int, int], ...]]:
    """What is added, and the sign, count and sides of each set of dice. A blank is 0.

    >>> read_dice("2D6 - d4 + 1")
    (1, ((1, 2, 6), (-1, 1, 4)))
    """
    plain = re.sub(r"\s*([-+])\s*", r"\1", text.strip().casefold().replace("−", "-"))
    if plain and (not _DICE.fullmatch(plain) or re.search("[0-9]{10}", plain)):
        raise not_a("dice", text, 'Write them as "2d6+1".')
    bonus, terms = 0, []
    for minus, count, sides, added in _TERM.findall(plain):
        sign = -1 if minus == "-" else 1
        if added:
            bonus += sign * int(added)
        else:
            terms.append((sign, *_some_dice(int(count or 1), int(sides))))
    return bonus, tuple(terms)
