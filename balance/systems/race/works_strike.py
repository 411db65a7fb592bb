"""A strike run on something that is not a unit: flak first, and then a fixed number of rounds."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import comb
from typing import NamedTuple

from balance.combat.outcome import Stage, Step
from balance.design.design import Design
from balance.design.errors import NoAnswer, TooLarge
from balance.design.formula import parse
from balance.design.numbers import PER_MILLE
from balance.engine.budget import Budget
from balance.systems.race import engagement, rounds, strengths
from balance.systems.race.formulas import HP, SHARE, fields_read, is_scripted, live_fields
from balance.systems.race.strengths import Meeting

MAX_ENDINGS, _WEARING_WORK = 3_000, 30_000
_TOO_LARGE = "This strike has too many rounds and guns to work out. Try fewer."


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
    wears = HP in fields_read(design[SHARE])
    asked = [name for name in parse(design[SHARE]).names() if name.startswith("defender.")]
    # Works have no hits. Standing in for them with the striker's own keeps a fresh run's share.
    lent = [f"defender.{field}" for field in ("hits", *live_fields(design))] if wears else []
    if stats := [name for name in asked if name not in lent]:
        raise NoAnswer(f"The share formula uses {stats[0]}, which a city's works do not have.")
    if (limit + 1) * (len(garrison) + 1) > MAX_ENDINGS:
        raise TooLarge(_TOO_LARGE)
    arriving, working, exact = _flak(design, striker, garrison)
    attack = strengths.base(design, f"{striker}.atkLand")
    works = strengths.Strength(striker, *defence)
    meeting = Meeting("race", attack, works)
    share, rounded, steps = rounds.share(design, meeting)
    endings: dict[tuple[int, int], Fraction] = defaultdict(Fraction)
    if wears:
        endings, rounded = _wearing_run(design, meeting, limit, arriving, answered)
    else:
        for hits, mass in arriving.items():
            for ending, chance in _run(share / PER_MILLE, limit, hits, answered):
                if mass * chance:
                    endings[ending] += mass * chance
    steps += (Step("rounds, each worth one works hit", limit, (f"{striker}.strikeRun",)),)
    if asked:
        steps += (Step(f"works have no hits, so we take them as those of an unhurt {name}"),)
    if is_scripted(design):
        steps += (Step("works are not a unit, so no script is played against them"),)
    run = Stage(f"{name} strikes the works", (*attack.steps, *works.steps, *steps))
    return StrikeRun(dict(endings), limit, (*working, run), exact and not rounded)


def _flak(
    design: Design, striker: str, garrison: Sequence[str]
) -> tuple[dict[int, Fraction], list[Stage], bool]:
    """The hits that the striker has left once each gun in reach has fired one round."""
    left, working, exact, bursts = {design[f"{striker}.hits"]: Fraction(1)}, [], True, {}
    for gun, guns in Counter(garrison).items():
        if engagement.fires_flak(design, striker, gun):
            bursts[gun], steps = rounds.play(design, rounds.flak(design, striker, gun))
            working.append(Stage(f"Flak: {design.name(gun)}", (*steps, Step("bursts", guns))))
    for gun in (gun for gun in garrison if gun in bursts):
        after: dict[int, Fraction] = defaultdict(Fraction)
        for hits, mass in left.items():
            if not hits:
                after[hits] += mass
                continue
            burst = rounds.now(bursts[gun], (), (hits,))
            exact = exact and not burst.rounded
            after[max(0, hits - burst.dealt)] += mass * burst.share
            after[hits] += mass * (1 - burst.share)
        left = after
    return left, working, exact


def _wearing_run(
    design: Design, meeting: Meeting, limit: int, arriving: dict[int, Fraction], answered: bool
) -> tuple[dict[tuple[int, int], Fraction], bool]:
    """A run whose share falls with the striker's hits, and whether a share was rounded."""
    budget, shares = Budget(_WEARING_WORK, refusal=_TOO_LARGE), {}
    states = {(0, hits): mass for hits, mass in arriving.items()}
    for _ in range(limit):
        budget.charge(len(states))
        before, states = states, defaultdict(Fraction)
        for (scored, hits), mass in before.items():
            if not hits:
                states[scored, hits] += mass
                continue
            if hits not in shares:
                shares[hits] = rounds.share(design, meeting.at((hits,), ()))
            p = shares[hits][0] / PER_MILLE
            states[scored + 1, hits] += mass * p
            states[scored, hits - 1 if answered else hits] += mass * (1 - p)
    endings = {ending: mass for ending, mass in states.items() if mass}
    return endings, any(rounded for _, rounded, _ in shares.values())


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
