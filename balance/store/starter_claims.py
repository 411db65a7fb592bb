"""A first claims file for a new game, describing it as it stands."""

from fractions import Fraction
from itertools import islice, pairwise, permutations, product
from typing import NamedTuple

from balance.claims.reprint import like
from balance.combat.fight import Fight, Fighter
from balance.design.design import Design
from balance.design.errors import NoAnswer
from balance.design.numbers import Chance, Number
from balance.store import toml_text

_MOST_PAIRS = 4
_MOST_TRIED = 40
_MOST_HITS = 4
_LEAST_CHANCE = 0.02
_HEADING = """\
# What your design says, as checks. These were made from the numbers as they stood, so they prove
# nothing yet: keep those that are your intent, and write more like them.
# A relationship (at_least, at_most, above, below, between) is what a re-tune restores.
# A figure (quoted) is a number that you print, and is expected to move.
format = 1
"""


class _Battle(NamedTuple):
    attacker: str
    defender: str
    win: Chance
    counts: tuple[int, int] = (1, 1)

    def distance_from_even(self) -> float:
        return abs(self.win - 0.5)


def _duels(design: Design) -> list[_Battle]:
    """Units that are neighbours in price, the dearer attacking if it can.

    The closest duel comes first, as the notebooks take it for their example.
    """
    by_price = sorted(design.units, key=lambda unit: design.system.price(design, unit))
    found: list[_Battle] = []
    for cheaper, dearer in [*pairwise(by_price[:200]), (by_price[0], by_price[0])]:
        for attacker, defender in ((dearer, cheaper), (cheaper, dearer)):
            try:
                fight = Fight((Fighter(attacker),), (Fighter(defender),))
                win = design.system.results(design, fight)[0]["win"]
                found.append(_Battle(attacker, defender, win))
                break
            except NoAnswer:
                continue
        if len(found) >= min(_MOST_PAIRS, len(by_price) - 1) and found:
            break
    return sorted(found, key=_Battle.distance_from_even)


def _contest(design: Design, sides: tuple[str, str], counts: tuple[int, int]) -> _Battle | None:
    """None unless either side can win, which leaves out factories, transports and misfits."""
    armies = [(Fighter(unit),) * count for unit, count in zip(sides, counts, strict=True)]
    try:
        chances, method = design.system.results(design, Fight(armies[0], armies[1]))
    except NoAnswer:
        return None
    is_open = min(chances["win"], chances["loss"]) >= _LEAST_CHANCE
    return _Battle(*sides, chances["win"], counts) if is_open and method != "sampled" else None


def _armies(design: Design) -> list[_Battle]:
    """For each of the cheapest fighting units, its closest battle with another at one price."""
    system = design.system
    # A map often repeats one unit for each nation, and one of them is enough.
    kinds = {
        (system.price(design, unit), *(design[f"{unit}.{stat}"] for stat in system.stats)): unit
        for unit in reversed(design.units)
        if design[f"{unit}.{system.hits_stat}"] <= _MOST_HITS
    }
    prices = {unit: kind[0] for kind, unit in sorted(kinds.items()) if kind[0]}
    fighters: list[str] = []
    found: list[_Battle] = []
    for unit in islice(prices, _MOST_TRIED):
        if not any(_contest(design, (unit, unit), (n, 1)) for n in (1, 3)):
            continue
        pairs = (pair for rival in fighters[-_MOST_PAIRS:] for pair in permutations((unit, rival)))
        fought = (_contest(design, (a, d), _even(prices[a], prices[d], design)) for a, d in pairs)
        found += sorted(filter(None, fought), key=_Battle.distance_from_even)[:1]
        fighters.append(unit)
        if len(found) == _MOST_PAIRS:
            break
    mirrors = (_contest(design, (unit, unit), (n, 2)) for unit in fighters for n in (2, 4))
    return found or list(islice(filter(None, mirrors), 1))


def _even(first: Number, second: Number, design: Design) -> tuple[int, int]:
    """The counts whose prices are nearest to equal; of those, the nearest to a middling army."""
    most = design.system.sheet.army

    def misfit(counts: tuple[int, int]) -> tuple[Fraction, int]:
        one, other = Fraction(first) * counts[0], Fraction(second) * counts[1]
        return abs(one - other) / (one + other), abs(sum(counts) - most)

    return min(product(range(1, most + 1), range(1, most + 1)), key=misfit)


def starter_claims(design: Design) -> str:
    are_duels = design.system.sheet.army == 1
    word, parts = "duel" if are_duels else "battle", [_HEADING]
    for number, one in enumerate(_duels(design) if are_duels else _armies(design), 1):
        fight, counts = f"{word}_{number}", ["" if are_duels else f"{n} " for n in one.counts]
        units = (one.attacker, one.defender)
        sides = [count + unit for count, unit in zip(counts, units, strict=True)]
        names = [n + design.name(unit)[:150] for n, unit in zip(counts, units, strict=True)]
        chance = "{}'s chance against {}" if are_duels else "The chance of {} against {}"
        figure = {"says": chance.format(*names), "value": f"{fight}.win"}
        claims = {f"{word}-{number}-odds": figure | {"quoted": like("0.0%", one.win)}}
        nearest = 5 * round(one.win * 20)
        band = [f"{max(0, nearest - 10)}%", f"{min(100, nearest + 10)}%"]
        says = f" {'beats' if are_duels else 'beat'} ".join(names)
        says += " between {} and {} of the time".format(*band)
        relationship = {"says": says, "value": f"{fight}.win", "between": band}
        tables = {
            "fight": {fight: {"attackers": sides[0], "defenders": sides[1]}},
            "claim": claims | {f"{word}-{number}": relationship | {"threshold": "assumed"}},
        }
        parts.append(toml_text.document(tables))
    return "\n".join(parts)
