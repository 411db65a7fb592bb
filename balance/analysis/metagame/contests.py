"""Each level and theatre solved as a game, and what that says about each unit."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations, product
from operator import itemgetter
from typing import NamedTuple

from balance.analysis.matchups.table import shortlist
from balance.analysis.metagame import SIZE, prices, theatres
from balance.analysis.metagame.equal_budgets import EqualBudgets, metagame_trials
from balance.analysis.metagame.equilibria import (
    BuiltArmy,
    Contest,
    Equilibria,
    Mixture,
    Pick,
    Standing,
)
from balance.analysis.metagame.mixed import (
    MOST_IN_ARMY,
    MixedArmies,
    default_budget,
    lightened,
    settle,
)
from balance.analysis.metagame.mixed_prices import fair_price
from balance.analysis.metagame.zero_sum import ZeroSum
from balance.analysis.purchases.armies import Army, counts
from balance.combat.fight import Words, read_conditions, read_fight, side_name
from balance.combat.guns import Bombards, read_bombard
from balance.combat.system import MOST_PRICE
from balance.combat.trials import SECOND
from balance.combat.units import is_fielded, need_costs
from balance.design.design import Design
from balance.design.errors import BadInput, NoAnswer, TooLarge, bad_input, whole
from balance.design.numbers import Number

MOST_UNITS, MOST_MIXED = 80, 30
_MIXED_WORK = 15 * SECOND
MOST_SIZE = 30


def metagame(
    design: Design,
    *,
    industry: int | None = None,
    theatre: str | None = None,
    when: Words = (),
    ban: Words = (),
    size: int = SIZE,
    mixed: bool = False,
    budget: int | None = None,
    bombard: int | None = None,
) -> Equilibria:
    need_costs(design)
    size, bombard = whole("size", size, 1, MOST_SIZE), _turns_of_shells(design, mixed, bombard)
    if budget is not None:
        budget = whole("budget", budget, 1, MOST_PRICE)
        if not mixed:
            raise bad_input("budget", "it is for mixed armies", "Add --mixed, or use --size.")
    trials, banned = metagame_trials(design), _named(design, ban)
    shared = EqualBudgets(design, read_conditions(design, when), size, trials)
    places = list(product(theatres.levels(design, industry), theatres.theatres(design, theatre)))
    contests = []
    with trials.showing_progress():
        for number, (level, name) in enumerate(places, 1):
            trials.doing = f"Contest {number} of {len(places)}"
            there = theatres.conditions(design, name, shared.when)
            arena = replace(shared, design=design.recording(), when=there, reads={}, methods=set())
            offered = [u for u in theatres.on_offer(arena.design, level, name) if u not in banned]
            if mixed:
                offered = [unit for unit in offered if is_fielded(arena.design, unit)]
            offered, left_out = shortlist(design, offered, MOST_MIXED if mixed else MOST_UNITS)
            trials.prepare(offered, there)
            armed, unarmed = theatres.line_up(arena, offered, name)
            if not armed:
                continue
            found = _mixed(arena, armed, budget, bombard) if mixed else _one_type(arena, armed)
            basis = arena.design.basis([*arena.reads, *arena.design.read()])
            contests.append(
                Contest(
                    industry=level,
                    theatre=name,
                    picks=found.picks,
                    unarmed=tuple(unarmed),
                    payoffs=found.payoffs,
                    methods=tuple(sorted(arena.methods)),
                    basis=basis,
                    level_name="Industry" if design.tables("ladder") else "Tier",
                    left_out=left_out,
                    mixture=found.mixture,
                )
            )
    if not any(contest.picks for contest in contests):
        cause = "is within the budget" if contests else "can attack"
        raise NoAnswer(f"No unit on offer there {cause}. Try another level or theatre.")
    basis = design.basis(path for contest in contests for path in contest.basis.reads)
    kept = tuple(contest for contest in contests if contest.picks)
    return Equilibria(design, kept, shared.when, size, banned, basis, mixed, bombard)


def _turns_of_shells(design: Design, mixed: bool, bombard: int | None) -> int | None:
    if bombard is None:
        return 1 if mixed and isinstance(design.system, Bombards) else None
    if not mixed:
        raise bad_input("bombard", "an army of guns has nobody to shell for", "Add --mixed.")
    return read_bombard(design, bombard)


def _named(design: Design, words: Words) -> tuple[str, ...]:
    # Support is the one side of a fight that may be empty.
    try:
        side = read_fight(design, design.units[:1], design.units[:1], support=words).support
    except BadInput as error:
        raise BadInput(*(replace(fault, place="ban") for fault in error.faults)) from None
    return tuple(dict.fromkeys(one.unit for one in side))


class _Solved(NamedTuple):
    picks: Mapping[str, Pick]
    payoffs: Mapping[str, Mapping[str, float]]
    mixture: Mixture | None = None


def _one_type(arena: EqualBudgets, armed: Sequence[str]) -> _Solved:
    payoffs = {unit: dict.fromkeys(armed, 0.0) for unit in armed}
    for unit, other in combinations(armed, 2):
        if gain := arena.payoff(unit, other):
            payoffs[unit][other], payoffs[other][unit] = gain, -gain
    game = ZeroSum(payoffs)
    return _Solved({unit: _pick(arena, game, unit) for unit in armed}, payoffs)


def _pick(arena: EqualBudgets, game: ZeroSum[str], unit: str) -> Pick:
    price, rest = arena.price(unit), game.without(unit)
    if not rest.payoffs:
        return Pick(unit, "unopposed", price, 1.0, 1.0)
    low, high = game.rates(unit)
    last = prices.dearest_picked(arena, unit, rest)
    if not high:
        return Pick(unit, "never", price, low, high, 0.0, last, last)
    verdict: Standing = "needed" if low else "optional"
    fair: Number | None = price
    if high == 1:
        unbeaten = prices.dearest_unbeaten(arena, unit, rest.payoffs)
        verdict, fair = "dominant", unbeaten and unbeaten + 1
    return Pick(unit, verdict, price, low, high, game.ban_cost(unit), fair, last, rest.picked)


def _mixed(
    arena: EqualBudgets, armed: Sequence[str], budget: int | None, bombard: int | None
) -> _Solved:
    priced = dict(sorted(((unit, arena.price(unit)) for unit in armed), key=itemgetter(1)))
    trials = replace(arena.trials, design=arena.design, exact_size=0, work=0, methods=set())
    funds = budget or default_budget(list(priced.values()), arena.size)
    if not (afforded := {unit: price for unit, price in priced.items() if price <= funds}):
        return _Solved({}, {})
    if funds // min(afforded.values()) > MOST_IN_ARMY:
        raise TooLarge(f"This budget buys over {MOST_IN_ARMY} units. Use a smaller one.")
    armies = MixedArmies(trials, afforded, funds, arena.when, bombard, arena.can_attack)
    armies = armies if budget else lightened(armies)
    settled = settle(armies, _MIXED_WORK)
    mix = dict(sorted(settled.game.mix.items(), key=itemgetter(1), reverse=True))
    picks = {u: _mixed_pick(armies, settled.game, u) for u in armed if u in armies.prices}
    unpriced = [pick for pick in picks.values() if pick.verdict != "unopposed"]
    unpriced.sort(key=lambda pick: -pick.high)
    with trials.limited(_MIXED_WORK):
        while unpriced:
            unit = unpriced[0].id
            picks[unit] = replace(picks[unit], fair_price=fair_price(armies, mix, unit))
            del unpriced[0]
    arena.methods, arena.trials.fought = trials.methods, trials.fought
    names = {army: side_name(arena.design, army) for army in mix}
    payoffs = {names[a]: {names[b]: settled.game.payoffs[a][b] for b in mix} for a in mix}
    built = tuple(BuiltArmy(army, armies.price_of(army), rate) for army, rate in mix.items())
    too_dear = tuple(unit for unit in armed if unit not in armies.prices)
    left = tuple(pick.id for pick in unpriced)
    mixture = Mixture(armies.budget, built, settled.status, settled.tried, too_dear, left)
    return _Solved(picks, payoffs, mixture)


def _mixed_pick(armies: MixedArmies, game: ZeroSum[Army], unit: str) -> Pick:
    price = armies.prices[unit]
    if len(armies.prices) == 1:
        return Pick(unit, "unopposed", price, 1.0, 1.0)
    spent = {a: float(counts(a).get(unit, 0) * price / armies.price_of(a)) for a in game.payoffs}
    low, high = game.span(spent)
    verdict: Standing = "needed" if low else "optional" if high else "never"
    return Pick(unit, "dominant" if low == 1 else verdict, price, low, high)
