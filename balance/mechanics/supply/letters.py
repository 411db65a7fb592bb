"""The letters of a typed map that are not terrain."""

from collections.abc import Iterable

from balance.design.errors import bad_input

RAILHEAD, DEPOT, START, GOAL = "R", "D", "A", "B"
MARKERS = {RAILHEAD: "railhead", DEPOT: "depot", START: "start", GOAL: "goal"}


def city_letters(classes: Iterable[str]) -> dict[str, str]:
    """Each city class by its capital letter: the first in its name that is still free.

    >>> city_letters(["town", "city", "capital"])
    {'T': 'town', 'C': 'city', 'P': 'capital'}
    """
    letters: dict[str, str] = {}
    for name in classes:
        free = [c for c in name.upper() if c.isalpha() and c not in letters and c not in MARKERS]
        if not free:
            cause = "every letter of its name already means something else on a map"
            raise bad_input(f"supply.reach.{name}", cause, "Give it a longer name.")
        letters[free[0]] = name
    return letters
