"""The same questions put to icepool and to Storm. Nothing here imports the workbench."""

import tempfile
from fractions import Fraction
from functools import cache
from pathlib import Path

from benchmarks.inputs import (
    STACK_ATTACKERS,
    STACK_DEFENDERS,
    STRIKERS,
    least_damage,
    race_strengths,
    stack_dice,
    strike_chances,
)

RACE_MODEL = """dtmc
const double {p};
module race
  own : [0..{hits}] init {hits};
  other : [0..{hits}] init {hits};
  [] own > 0 & other > 0 -> {p} : (other' = other - 1) + (1 - {p}) : (own' = own - 1);
  [] own = 0 | other = 0 -> true;
endmodule
"""


def _chances(die):
    return {left: Fraction(n, die.denominator()) for left, n in die.items() if n}


def race(clock, run, hits):
    """A fixed number of rounds, which is over 100 times quicker here than `repeat="inf"`."""
    import icepool

    def step(left, won):
        own, other = left
        if not (own and other):
            return left
        return (own, other - 1) if won else (own - 1, other)

    attack, defence = race_strengths(run)
    with clock():
        coin = icepool.Die({True: attack, False: defence})
        die = icepool.Die([(hits, hits)]).map(step, coin, repeat=2 * hits - 1, star=False)
    return _chances(die)


def polynomial(clock, run, hits):
    """From the model's text to the function, which is told by more values than its degree."""
    import stormpy

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "race.pm")
        file.write_text(RACE_MODEL.format(p=f"p{run}", hits=hits))
        with clock():
            program = stormpy.parse_prism_program(str(file))
            (wins,) = stormpy.parse_properties("P=? [F other = 0]", program)
            model = stormpy.build_model[stormpy.RationalFunction](program, [wins])
            result = stormpy.model_checking(model, wins, only_initial_states=True)
            function = result.get_value(model.initial_states[0])
    (p,) = function.gather_variables()
    points = (stormpy.RationalFunctionCoefficient(str(n)) for n in range(2 * hits + 1))
    return [Fraction(str(function.evaluate({p: point}))) for point in points]


def stack(clock, run, repeat):
    """Each size of army rolls one die of hits, and a round in which nobody hits is rolled again."""
    import icepool

    bomber, fighter = stack_dice(run)
    attack = {"infantry": 1, "artillery": 2, "armour": 3, "fighter": 3, "bomber": bomber}
    defence = {"infantry": 2, "artillery": 2, "armour": 3, "fighter": fighter}

    @cache
    def hits(attacking, left):
        army, values = (STACK_ATTACKERS, attack) if attacking else (STACK_DEFENDERS, defence)
        units = [unit for unit, count in army.items() for _ in range(count)][-left:]
        strengths = [values[unit] for unit in units]
        for place in range(attacking * min(units.count("infantry"), units.count("artillery"))):
            strengths[place] += 1
        return sum(strengths.count(one) @ (icepool.d6 <= one) for one in set(strengths))

    @cache
    def step(own, other):
        def after(dealt, taken):
            left = max(0, own - taken), max(0, other - dealt)
            return left if dealt or taken else icepool.Reroll

        if not (own and other):
            return own, other
        return icepool.map(after, hits(True, own), hits(False, other))

    with clock():
        start = sum(STACK_ATTACKERS.values()), sum(STACK_DEFENDERS.values())
        die = icepool.Die([start]).map(step, repeat=repeat, star=True)
    return _chances(die)


def highest_dice(clock, run):
    """Pools are compared in sorted order, once for each pair of sizes, and the chain is solved."""
    import icepool

    @cache
    def losses(ours, theirs):
        def compared(own, other):
            won = sum(a > b for a, b in zip(own[::-1], other[::-1], strict=False))
            return min(ours, theirs) - won, won

        return icepool.map(compared, icepool.d6.pool(ours), icepool.d6.pool(theirs), star=False)

    def step(own, other):
        if not (own and other):
            return own, other
        lost = losses(min(3, own), min(2, other))
        return lost.map(lambda ours, theirs: (own - ours, other - theirs), star=True)

    with clock():
        die = icepool.Die([(30, 30)]).map(step, repeat="inf", star=True)
    return _chances(die)


def scaled_blows(clock, run):
    """Six rounds always suffice, which is quicker here than `repeat="inf"`."""
    import icepool

    @cache
    def blow(left):
        return (icepool.d(13) + least_damage(run) - 1).map(
            lambda n: (n * (200 + left) + 150) // 300
        )

    def step(own, other):
        if not (own and other):
            return own, other
        return icepool.tupleize(
            (own - blow(other)).clip(0, None), (other - blow(own)).clip(0, None)
        )

    with clock():
        die = icepool.Die([(100, 100)]).map(step, repeat=6, star=True)
    return {left: float(chance) for left, chance in _chances(die).items()}


def exchange(clock, run):
    import icepool

    (own_hits, dealt), (other_hits, taken) = STRIKERS

    def step(left, we_hit, they_hit):
        own, other = left
        if own and other and we_hit:
            other = max(0, other - dealt)
        if own and other and they_hit:
            own = max(0, own - taken)
        return own, other

    with clock():
        coins = [icepool.coin(chance, 100) for chance in strike_chances(run)]
        die = icepool.Die([(own_hits, other_hits)]).map(step, *coins, repeat=4, star=False)
    return _chances(die)
