"""A strike run on something that is not a unit: flak first, and then a fixed number of rounds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import comb
from typing import NamedTuple

from balance.combat.outcome import Stage, Step
from balance.design.design import Design
from balance.design.errors import NoAnswer, TooLarge
from balance.design.formula import parse
from balance.design.numbers import PER_MILLE
from balance.systems.race import engagement, rounds, strengths

MAX_ENDINGS = 3_000


class StrikeRun(NamedTuple):
    """`endings` holds each chance by works hits scored and the striker's hits left."""

    endings: dict[tuple[int, int], Fraction]
    rounds: int
    working: tuple[Stage, ...]
    exact: bool


def strike(
    design: Design,
    striker: str,
    defence: tuple[int, tuple[Step, ...]],
    garrison: tuple[str, ...],
    *,
    answered: bool,
) -> StrikeRun:
    """`defence` is the works' strength and its working. If `answered`, a miss costs a hit."""
    name, limit = design.name(striker), design[f"{striker}.strikeRun"]
    for stat in ("atkLand", "strikeRun"):
        if not design[f"{striker}.{stat}"]:
            raise NoAnswer(f"{name} cannot strike a city's works: {striker}.{stat} is 0.")
    if stats := [n for n in parse(design[rounds.SHARE]).names() if n.startswith("defender.")]:
        raise NoAnswer(f"The share formula uses {stats[0]}, which a city's works do not have.")
    if (limit + 1) * (len(garrison) + 1) > MAX_ENDINGS:
        raise TooLarge("This strike has too many rounds and guns to work out. Try fewer.")
    arriving, working, exact = _flak(design, striker, garrison)
    attack = strengths.base(design, f"{striker}.atkLand")
    works = strengths.Strength("", *defence)
    share, rounded, steps = rounds.share(design, rounds.Meeting("race", attack, works))
    endings: dict[tuple[int, int], Fraction] = defaultdict(Fraction)
    for hits, mass in arriving.items():
        for ending, chance in _run(share / PER_MILLE, limit, hits, answered):
            if mass * chance:
                endings[ending] += mass * chance
    length = Step("rounds, each worth one works hit", limit, (f"{striker}.strikeRun",))
    run = Stage(f"{name} strikes the works", (*attack.steps, *works.steps, *steps, length))
    return StrikeRun(dict(endings), limit, (*working, run), exact and not rounded)


def _flak(
    design: Design, striker: str, garrison: Sequence[str]
) -> tuple[dict[int, Fraction], list[Stage], bool]:
    """The hits that the striker has left once each gun in reach has fired one round."""
    left, working, exact = {design[f"{striker}.hits"]: Fraction(1)}, [], True
    for gun in dict.fromkeys(garrison):
        if not engagement.fires_flak(design, striker, gun):
            continue
        burst, steps = rounds.play(design, rounds.flak(design, striker, gun))
        guns, exact = garrison.count(gun), exact and not burst.rounded
        working.append(Stage(f"Flak: {design.name(gun)}", (*steps, Step("bursts", guns))))
        after: dict[int, Fraction] = defaultdict(Fraction)
        for scored in range(guns + 1):
            chance = _binomial(burst.share, scored, guns)
            for hits, mass in left.items():
                after[max(0, hits - scored * burst.dealt)] += mass * chance
        left = after
    return left, working, exact


def _binomial(p: Fraction, scored: int, tries: int) -> Fraction:
    return comb(tries, scored) * p**scored * (1 - p) ** (tries - scored)


def _run(
    p: Fraction, limit: int, hits: int, answered: bool
) -> Iterator[tuple[tuple[int, int], Fraction]]:
    """Works hits and the striker's hits left. If `answered`, each miss costs it one."""
    if not hits:
        yield (0, 0), Fraction(1)
        return
    for scored in range(limit + 1):
        left = hits - (limit - scored) if answered else hits
        if left > 0:
            yield (scored, left), _binomial(p, scored, limit)
        else:
            # It falls to its last miss, having scored in the rounds before that.
            yield (scored, 0), _binomial(p, scored, scored + hits - 1) * (1 - p)
