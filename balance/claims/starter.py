"""A first claims file for a new game, describing it as it stands."""

from itertools import pairwise

import tomlkit

from balance.claims.reprint import like
from balance.core.design import Design
from balance.core.errors import NoAnswer
from balance.core.fight import Fight, Fighter
from balance.core.numbers import Chance

_MOST_PAIRS = 4
_HEADING = """\
# What your design says, as checks. These were made from the numbers as they stood, so they prove
# nothing yet: keep those that are your intent, and write more like them.
# A relationship (at_least, at_most, above, below, between) is what a re-tune restores.
# A figure (quoted) is a number that you print, and is expected to move.
format = 1
"""


def _duels(design: Design) -> list[tuple[str, str, Chance]]:
    """Units that are neighbours in price, the dearer attacking if it can."""
    by_price = sorted(design.units, key=lambda unit: design.system.price(design, unit))
    found: list[tuple[str, str, Chance]] = []
    for cheaper, dearer in [*pairwise(by_price[:200]), (by_price[0], by_price[0])]:
        for attacker, defender in ((dearer, cheaper), (cheaper, dearer)):
            try:
                fight = Fight((Fighter(attacker),), (Fighter(defender),))
                found.append((attacker, defender, design.system.results(design, fight)[0]["win"]))
                break
            except NoAnswer:
                continue
        if len(found) >= min(_MOST_PAIRS, len(by_price) - 1) and found:
            break
    return found


def starter_claims(design: Design) -> str:
    parts = [_HEADING]
    for number, (attacker, defender, win) in enumerate(_duels(design), 1):
        fight, names = f"duel_{number}", (design.name(attacker)[:150], design.name(defender)[:150])
        figure = {"says": "{}'s chance against {}".format(*names), "value": f"{fight}.win"}
        claims = {f"duel-{number}-odds": figure | {"quoted": like("0.0%", win)}}
        nearest = 5 * round(win * 20)
        band = [f"{max(0, nearest - 10)}%", f"{min(100, nearest + 10)}%"]
        says = "{} beats {} between {} and {} of the time".format(*names, *band)
        relationship = {"says": says, "value": f"{fight}.win", "between": band}
        tables = {
            "fight": {fight: {"attackers": attacker, "defenders": defender}},
            "claim": claims | {f"duel-{number}": relationship | {"threshold": "assumed"}},
        }
        parts.append(tomlkit.dumps(tables))
    return "\n".join(parts)
