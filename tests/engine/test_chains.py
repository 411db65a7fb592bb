"""The engine against sympy's matrices, closed forms and brute force."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from random import Random

import pytest
import sympy
from sympy.polys.fields import field

from balance.design.errors import TooLarge
from balance.engine.budget import Budget
from balance.engine.chain import absorb
from balance.engine.luck import RealDice, in_floats, in_fractions
from balance.engine.policy import Allowance, solve, walker
from balance.engine.sampling import mean_interval


def random_chain(random):
    size, chain = random.randint(2, 9), {}
    for state in range(size):
        weights = [random.randint(1, 5) for _ in range(random.choice([0, 1, 2, 2, 3, 3]))]
        chain[state] = [(random.randrange(size), Fraction(w, sum(weights))) for w in weights]
    return chain


def by_matrix(chain):
    reach = {state: {state} | {to for to, _ in moves} for state, moves in chain.items()}
    for middle, state in product(chain, chain):
        if middle in reach[state]:
            reach[state] |= reach[middle]
    ends = [state for state in chain if all(state in reach[to] for to in reach[state])]
    matrix = sympy.eye(len(chain))
    for state in set(chain) - set(ends):
        for to, chance in chain[state]:
            matrix[to, state] -= sympy.Rational(chance)
    mass = matrix.LUsolve(sympy.eye(len(chain))[:, 0])
    return {end: Fraction(mass[end].p, mass[end].q) for end in ends if mass[end]}


def test_random_chains_end_as_their_matrices_say():
    random = Random(4)
    for _ in range(150):
        chain = random_chain(random)
        expected = by_matrix(chain)
        assert absorb(0, chain.get, Fraction(1)) == expected
        rounded = {state: [(to, float(p)) for to, p in moves] for state, moves in chain.items()}
        assert absorb(0, rounded.get, 1.0) == pytest.approx(expected)


def ruin(p, goal):
    return lambda n: [(n + 1, p), (n - 1, 1 - p)] if 0 < n < goal else []


def test_a_cycle_is_solved_in_symbols():
    ratios, p = field("p", sympy.ZZ)
    assert absorb(3, ruin(p, 6), ratios.one)[6] == p**3 / (p**3 + (1 - p) ** 3)


def test_a_large_cycle_in_floats_matches_the_gamblers_ruin():
    odds = 0.499 / 0.501
    expected = (1 - odds**300) / (1 - odds**1000)
    assert absorb(300, ruin(0.501, 1000), 1.0)[1000] == pytest.approx(expected, rel=1e-9)


def test_a_cycle_that_is_almost_never_left_loses_no_mass():
    def step(n):
        inward = -1 if n > 0 else 1
        if n == 0:
            return [(1, 0.25), (-1, 0.75)]
        return [(n + inward, 0.8), (n - inward, 0.2)] if abs(n) < 150 else []

    assert absorb(0, step, 1.0) == pytest.approx({150: 0.25, -150: 0.75}, rel=1e-12)


def trap(luck, budget):
    """From 0 to the final state 9, or by way of 1 into the endless pair 2 and 3."""

    def step(n):
        if n == 0:
            return [(9 if ends else 1, p) for ends, p in luck.chance(Fraction(1, 4))]
        return [] if n == 9 else [({1: 3, 2: 3, 3: 2}[n], luck.one)]

    return step


@pytest.mark.parametrize(
    ("work", "method"),
    [(Allowance(), "exact"), (Allowance(exact=1), "float"), (Allowance(1, 1), "sampled")],
)
def test_every_method_ends_an_endless_fight_where_it_became_endless(work, method):
    solution = solve(0, trap, work)
    assert solution.method == method
    assert dict(solution.weights) == pytest.approx({9: 0.25, 3: 0.75}, abs=0.015)


def test_a_counter_that_grows_for_ever_is_refused():
    with pytest.raises(TooLarge):
        solve(0, lambda luck, budget: lambda n: [(n + 1, luck.one)], Allowance(500, 500, 5000))


def test_one_fight_follows_the_generator_given():
    def ends(seed):
        dice = walker(trap, Random(seed), Budget(1e6))
        return [dice.play(0) for _ in range(30)]

    assert ends(1) == ends(1) != ends(2)


THROWS = list(product(range(1, 5), repeat=3))
HALF, QUARTER = Fraction(1, 2), Fraction(1, 4)


@pytest.mark.parametrize(
    ("draw", "cases"),
    [
        (lambda luck: luck.chance(QUARTER), [True, False, False, False]),
        (lambda luck: luck.chance(1), [True]),
        (lambda luck: luck.between(-1, 1), [-1, 0, 1]),
        (lambda luck: luck.roll(3, 4), [sum(throw) for throw in THROWS]),
        (lambda luck: luck.roll(0, 4), [0]),
        (lambda luck: luck.dice(3, 4), [tuple(sorted(throw)[::-1]) for throw in THROWS]),
        (lambda luck: luck.pick([HALF, 0, 1]), [0, 2, 2]),
        (
            lambda luck: luck.successes(((2, HALF), (1, QUARTER))),
            [[a > 2, b > 2, c > 3].count(True) for a, b, c in THROWS],
        ),
        (
            lambda luck: [(tuple(split), p) for split, p in luck.split([3, 2], 2)],
            [(pair.count("a"), pair.count("b")) for pair in combinations("aaabb", 2)],
        ),
    ],
)
def test_each_draw_matches_a_count_of_its_cases(draw, cases):
    expected = {case: Fraction(times, len(cases)) for case, times in Counter(cases).items()}
    assert dict(draw(in_fractions())) == expected
    assert dict(draw(in_floats())) == pytest.approx(expected)
    dice = RealDice(Random(1))
    seen = Counter(draw(dice)[0][0] for _ in range(3000))
    assert {case: times / 3000 for case, times in seen.items()} == pytest.approx(expected, abs=0.03)


def test_a_huge_draw_is_refused_before_it_is_listed():
    with pytest.raises(TooLarge):
        in_fractions(Budget(1e6)).dice(100, 100)


@pytest.mark.parametrize("weights", [(1, 1, 1), (98, 1, 1), (1, 9, 90)])
def test_the_interval_of_a_mean_covers_it_19_times_in_20(weights):
    random, values, covered = Random(2), (0, 3, 10), 0
    mean = sum(v * w for v, w in zip(values, weights, strict=True)) / sum(weights)
    for _ in range(500):
        seen = Counter(random.choices(values, weights, k=100))
        low, high = mean_interval({v: n / 100 for v, n in seen.items()}, 100, (0, 10))
        if low <= mean <= high:
            covered += 1
    assert covered >= 465
