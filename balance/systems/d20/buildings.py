"""Buildings: the distribution of their dice income, and the refund for demolishing one."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from balance.combat.fight import MAX_TURNS, Words
from balance.design.design import Design, as_id
from balance.design.errors import Lacking, TooLarge, bad_input, quote, unknown, whole
from balance.design.numbers import plain, scale
from balance.design.provenance import Basis
from balance.result import Result

# Counted in additions.
WORK = 3_000_000


def building(design: Design, text: Any) -> str:
    names = {as_id(name): name for name in design.tables("buildings")}
    if not names:
        raise Lacking("This game has no buildings: its rules lack [buildings].")
    key = as_id(str(text))
    for spelling in (key, key.removesuffix("s"), re.sub("ies$", "y", key)):
        if spelling in names:
            return names[spelling]
    raise unknown("building", str(text), names.values())


def refund(design: Design, name: str) -> int:
    return scale(design[f"buildings.{name}.cost"], design["demolition.refund"])


@dataclass(frozen=True)
class Yield:
    """What some buildings bring in of one resource. `chances` is by amount, least first."""

    name: str
    resource: str
    dice: str
    chances: Mapping[int, Fraction]
    mean: Fraction
    cost: int
    refund: int

    def at_least(self, amount: Any) -> Fraction:
        return sum((p for total, p in self.chances.items() if total >= amount), Fraction(0))


@dataclass(frozen=True, eq=False, repr=False)
class Income(Result):
    yields: tuple[Yield, ...]
    turns: int
    basis: Basis

    def as_json(self) -> dict[str, Any]:
        yields = [
            {key: plain(value) for key, value in vars(one).items() if key != "chances"}
            | {"least": min(one.chances), "most": max(one.chances)}
            | {"chances": {str(total): float(p) for total, p in one.chances.items()}}
            for one in self.yields
        ]
        return {"income": yields, "turns": self.turns, "assumes": list(self.basis.assumed)}


def yield_of(design: Design, counts: Mapping[str, int], turns: int = 1) -> Yield:
    dice = [
        (design[f"buildings.{name}.die"], design[f"buildings.{name}.goods"], count * turns)
        for name, count in counts.items()
    ]
    ways, work = {0: 1}, 0
    for die, goods, rolls in dice:
        for left in range(rolls, 0, -1):
            # The rolls still to come cost at least as much each.
            if work + left * (step := die * len(ways) + 10) > WORK:
                raise TooLarge("That is too many dice to add up. Try fewer buildings or turns.")
            work += step
            after: Counter[int] = Counter()
            for total, count in ways.items():
                for face in range(1, die + 1):
                    after[total + face * goods] += count
            ways = after
    outcomes = sum(ways.values())
    return Yield(
        name=", ".join(f"{n} × {name}" if n > 1 else name for name, n in counts.items()),
        resource=design.values[f"buildings.{next(iter(counts))}.resource"],
        dice=" + ".join(
            f"{n}d{die}" if goods == 1 else f"{n}d{die} × {goods}" for die, goods, n in dice
        ),
        chances={total: Fraction(ways[total], outcomes) for total in sorted(ways)},
        mean=Fraction(sum(total * count for total, count in ways.items()), outcomes),
        cost=sum(design[f"buildings.{name}.cost"] * n for name, n in counts.items()),
        refund=sum(refund(design, name) * n for name, n in counts.items()),
    )


def income(design: Design, buildings: Words = (), turns: int = 1) -> Income:
    """Each building alone; or for "2 farm, market", the total of each resource."""
    whole("turns", turns, 1, MAX_TURNS)
    reading, groups = design.recording(), dict[str, Counter[str]]()
    text = buildings if isinstance(buildings, str) else ",".join(map(str, buildings))
    for entry in filter(None, map(str.strip, text.split(","))):
        match = re.fullmatch(r"(?:(\d{1,9})(?:\s*[x×*])?\s+)?(.+)", entry, re.DOTALL)
        assert match
        name, count = building(design, match[2]), int(match[1] or 1)
        if not count:
            raise bad_input("", f"{quote(entry)} has no buildings", "Use a count of 1 or more.")
        groups.setdefault(reading[f"buildings.{name}.resource"], Counter())[name] += count
    # With no table of buildings, `building` gives the reason.
    every = () if groups else design.tables("buildings") or (building(design, ""),)
    wanted = [*groups.values(), *({name: 1} for name in every)]
    yields = tuple(yield_of(reading, counts, turns) for counts in wanted)
    return Income(yields, turns, reading.basis())
