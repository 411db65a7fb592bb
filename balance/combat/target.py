"""What it takes to reach a target win chance: the share, and the attack."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

from balance.combat.fight import Fight, Fighter
from balance.combat.outcome import SIDES
from balance.combat.symbolic import WinFormula, evaluate
from balance.combat.tunable import scale_of
from balance.design.bisection import first_passing
from balance.design.design import Design
from balance.design.errors import NoAnswer, TooLarge, bad_input, quote
from balance.design.numbers import PER_MILLE, Chance, Number
from balance.design.own_stats import MOST
from balance.design.provenance import Basis
from balance.result import Result

_TRIED_IN_TURN = 40
_FARTHEST = 10


@dataclass(frozen=True)
class Threshold:
    """The least `needed` that reaches the target, and the `win` chance there.

    When nothing reaches it, `needed` is None and `win` is the chance at the lever's limit.
    """

    name: str
    says: str
    today: Number
    needed: float | None
    win: Chance


@dataclass(frozen=True, eq=False, repr=False)
class Target(Result):
    """`shares` are per mille and ignore the clamp; `attack` goes through the whole rule."""

    title: str
    target: Fraction
    today: Chance
    shares: tuple[Threshold, ...]
    attack: Threshold
    formula: WinFormula | None
    basis: Basis

    def as_json(self) -> dict[str, Any]:
        def lever(one: Threshold) -> dict[str, Any]:
            return asdict(one) | {"today": float(one.today), "win": float(one.win)}

        return {
            "target": float(self.target),
            "shares": [lever(share) for share in self.shares],
            "attack": lever(self.attack),
            "assumes": list(self.basis.assumed),
        }


def reach(design: Design, fight: Fight, wanted: Number | str) -> Target:
    target, reading = read_target(wanted), design.recording()
    today = _win(reading, fight)
    formula, shares = None, []
    # Without a polynomial there are no shares to name, but there is still an attack.
    with suppress(NoAnswer):
        found = design.system.formula(reading.recording(), fight, "shares")
        shares = [_share(found, index, target) for index in range(len(found.letters))]
        formula = found
    return Target(
        fight.title(design),
        target,
        today,
        tuple(share for share in shares if share),
        _attack(design, fight, target),
        formula,
        reading.basis(),
    )


def _win(design: Design, fight: Fight) -> Chance:
    results, method = design.system.results(design, fight)
    if method == "sampled":
        raise TooLarge("This fight is large enough to be sampled, which cannot settle a target.")
    return results["win"]


def read_target(wanted: Number | str) -> Fraction:
    text = str(wanted).strip()
    try:
        chance = Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except (ValueError, ZeroDivisionError):
        chance = Fraction(-1)
    if not 0 < chance < 1:
        raise bad_input("target", f"{quote(wanted)} is not between 0 and 1", 'Write "50%" or 0.5.')
    return chance


def _share(formula: WinFormula, index: int, target: Fraction) -> Threshold | None:
    letter = formula.letters[index]
    line = formula.along(letter.name)

    def win(permille: int) -> Fraction:
        return evaluate(line, Fraction(permille, PER_MILLE))

    if win(PER_MILLE) < win(0):
        return None  # The defender's own share: more of it never helps.
    needed = first_passing(range(PER_MILLE + 1), lambda permille: win(permille) >= target)
    there = win(PER_MILLE if needed is None else needed)
    return Threshold(letter.name, letter.says, letter.value * PER_MILLE, needed, there)


def _may_attack(design: Design, fight: Fight, attacker: str, defender: str) -> bool:
    """An attack value above 0 is not enough: the system may refuse on other grounds."""
    sides = (Fighter(attacker, 1),), (Fighter(defender, 1),)
    try:
        design.system.solve(design, Fight(*sides, when=fight.when))
    except NoAnswer:
        return False
    return True


def _attack(design: Design, fight: Fight, target: Fraction) -> Threshold:
    attackers, defenders = (dict.fromkeys(one.unit for one in fight.side(side)) for side in SIDES)
    pairs = (pair for pair in product(attackers, defenders) if _may_attack(design, fight, *pair))
    attacker, defender = next(pairs, (fight.attackers[0].unit, fight.defenders[0].unit))
    path = design.system.attack_path(design, attacker, defender, fight.when)
    field = path.partition(".")[2]
    scale = scale_of(design, path)
    most = scale.most or 1
    if field in design.schema.own or most >= MOST:
        # A stat of the game's own has no limit but sense, and a huge one may never finish.
        most = min(most, max(_FARTHEST * scale.start, _TRIED_IN_TURN))

    @cache
    def win(steps: int) -> Chance:
        return _win(design.trying({path: scale.value(steps)}), fight)

    values = range(max(1, scale.least or 1), most + 1)
    # A stat that serves both sides need not help, so the nearby values are tried in turn.
    nearby = values[:_TRIED_IN_TURN] if attacker in defenders else ()
    found = first_passing(values, lambda steps: win(steps) >= target, nearby)
    needed = None if found is None else scale.value(found)
    label = design.stats[field].label if field in design.stats else field
    says = f"{design.name(attacker)}'s {label}"
    return Threshold(path, says, design.values[path], needed, win(found or most))
