"""The search for column moves: rank them all by the slopes, fight the best few, and keep one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from operator import itemgetter

import numpy as np

from balance.analysis.drift.fights import has_slow_duels
from balance.analysis.retune.keep import curves
from balance.analysis.retune.keep.columns import Group, StatColumn, groups
from balance.analysis.retune.keep.curve_fitting import fitted_curves
from balance.analysis.retune.keep.curves import Curve
from balance.analysis.retune.keep.fitting import Array, FittedFights
from balance.analysis.retune.keep.plans import ColumnMove, RepairPlan
from balance.analysis.retune.keep.slopes import Slopes
from balance.analysis.retune.keep.walking import plain_moves, walked
from balance.combat.trials import SECOND

MOST_MOVES = 5
_GROUPS_FOUGHT, _GROUPS_FITTED, _GROUPS_GATHERED, _REGROUPED_FOUGHT = 4, 2, 6, 3
_REFINEMENTS, _MOVES_WALKED, _GROUPS_WALKED = 8, 2, 6
_SCREENING_WORK = SECOND // 5
# The root mean square change in the values' logs past which slopes are out of date.
_FAR = 0.4
_RUNNERS_UP, _OTHER_FIRSTS = 6, 2

Ranked = list[tuple[float, RepairPlan]]


class Rescaler:
    """A plan's cost is its misfit, plus `price` points for each sentence of effort."""

    def __init__(
        self, fitting: FittedFights, columns: Sequence[StatColumn], progress: Callable[[str], None]
    ) -> None:
        self.fitting, self.columns, self.progress = fitting, columns, progress
        self.groups = groups(fitting.design, columns, fitting)
        self.price = 0.0
        self._simple_moves = cache(lambda group: self._distinct(group, curves.simple_curves(group)))
        self._fought: set[tuple[ColumnMove, ...]] = set()
        self._keeps_pace: dict[tuple[ColumnMove, ...], bool] = {}
        self._costs: dict[RepairPlan, float] = {}
        self._every = max(
            1, min(int(fitting.full_work / _SCREENING_WORK), len(fitting.bouts) // 60)
        )
        self._take_slopes(RepairPlan())

    def _take_slopes(self, plan: RepairPlan) -> None:
        self.progress("Measuring what each value does")
        work, design = self.fitting.work, self.fitting.design
        both_ways = self.fitting.full_work < _SCREENING_WORK and not has_slow_duels(design)
        self.slopes = Slopes(self.fitting, self.columns, plan.values, both_ways=both_ways)
        self._sloped = plan.values
        self._slopes_work = (self.fitting.work - work) / self._slowness(plan)

    def _slowness(self, plan: RepairPlan) -> float:
        """More hits make every fight slower, and some by far more than their states grow."""
        design, growth = self.fitting.design, self.fitting.measurer.growth
        slower = max(1, growth(design.trying(plan.values)) / growth(design))
        return slower if self.fitting.measurer.has_batches else slower**2

    def freshen(self, plan: RepairPlan) -> None:
        """Take the slopes again if the plan is far from where they were taken, and work allows."""
        every = tuple(self.columns)
        ratios = self.slopes.numbers(every, plan.values) / self.slopes.numbers(every, self._sloped)
        is_far = ratios.size and np.sqrt(np.mean(np.log(ratios) ** 2)) > _FAR
        affordable = 1.5 * self._slopes_work * self._slowness(plan) < self.fitting.work_left
        if is_far and affordable and self.fitting.misfit(plan.values) > self.price:
            self._take_slopes(plan)

    def cost(self, plan: RepairPlan, every: int = 1) -> float:
        return self._misfit(plan, every) + self.price * plan.column_effort

    def _misfit(self, plan: RepairPlan, every: int) -> float:
        if plan.moves not in self._keeps_pace:
            self._keeps_pace[plan.moves] = self.fitting.keeps_pace(plan.values)
        return self.fitting.misfit(plan.values, every) if self._keeps_pace[plan.moves] else np.inf

    def other_starts(self, found: RepairPlan, *, with_hits: bool) -> Iterator[RepairPlan]:
        """The best first move on other columns, and then twice the hits and about half."""
        firsts = sorted(
            (one for one in self._costs if len(one.moves) == 1), key=self._costs.__getitem__
        )
        seen = [set(move.columns) for move in found.moves[:1]]
        for plan in firsts:
            columns = set(plan.moves[0].columns)
            if columns not in seen and len(seen) <= _OTHER_FIRSTS:
                seen.append(columns)
                yield plan
        for column in (one for one in self.columns if one.is_hits and with_hits):
            for factor in (2, 1 / 2):
                plan = RepairPlan().swapping(None, ColumnMove((column,), Curve(factor)))
                is_new = plan.moves and plan.moves[0] not in found.moves
                if is_new and column.array.mean() > 2 and self.cost(plan) < np.inf:
                    yield plan

    def runners_up(self, best: RepairPlan) -> list[RepairPlan]:
        """The plans that were fought and came nearest to the best."""
        near = (p for p in self._costs if self._costs[p] < self.cost(best) + 4 * self.price)
        return sorted((p for p in near if p is not best), key=self.cost)[:_RUNNERS_UP]

    def improved(
        self, plan: RepairPlan, price: float, *, refit: bool = True
    ) -> Iterator[RepairPlan]:
        """Ever better plans, each with one more move and the earlier ones fitted again."""
        self.price, self._fought = price, set()
        self.freshen(plan)
        if plan.moves and refit:
            yield (plan := self._refined(plan))
        while len(plan.moves) < MOST_MOVES and not self.fitting.spent:
            if self.fitting.misfit(plan.values) < price:
                return
            self.progress(f"Drift {self.fitting.drift(plan.values):.1f}: trying whole columns")
            if not (grown := self._best(self._additions(plan))):
                return
            # A new move may pay only once the others have made room for it.
            if self.cost(grown) > self.cost(plan) + price:
                return
            self.freshen(grown)
            if self.cost(grown := self._refined(grown)) >= self.cost(plan):
                return
            yield (plan := grown)

    def _refined(self, plan: RepairPlan) -> RepairPlan:
        failures = 0
        for _ in range(_REFINEMENTS):
            if failures == 2 or not self.fitting.misfit(plan.values):
                break
            if not (other := self._best(self._alterations(plan))):
                break
            if self.cost(other) < self.cost(plan):
                plan, failures = other, 0
                self.freshen(plan)
            else:
                failures += 1
        return plan

    def _best(self, plans: Iterable[RepairPlan]) -> RepairPlan | None:
        """Where fights are slow, a few of them choose the two plans that get them all."""
        if self.fitting.spent:
            return None
        plans = list({plan.moves: plan for plan in plans}.values())
        self._fought.update(plan.moves for plan in plans)
        if self._every > 1:
            plans = sorted(plans, key=lambda plan: self.cost(plan, self._every))[:2]
        self._costs |= {plan: self.cost(plan) for plan in plans}
        return min(plans, key=self._costs.__getitem__, default=None)

    def _additions(self, plan: RepairPlan) -> Iterator[RepairPlan]:
        taken = {column for move in plan.moves for column in move.columns}
        free = dict.fromkeys(tuple(c for c in group if c not in taken) for group in self.groups)
        scores = self.slopes.scores(plan.values)
        ranked = {
            group: found
            for group in filter(None, free)
            if (found := self._ranked(plan, scores, None, self._simple_moves(group)))
        }
        best = sorted(ranked, key=lambda group: ranked[group][0][0])
        walks = self._walks(plan, best) if len(plan.moves) < _MOVES_WALKED else []
        yield from walks
        yield from self._if_affordable(plan, None, [group for group in free if len(group) == 1])
        yield from self._if_affordable(plan, None, [group for group in free if len(group) > 1])
        seeds = [one.moves[-1] for group in best[:_GROUPS_GATHERED] for _, one in ranked[group][:3]]
        seeds += (one.moves[-1] for one in walks)
        gathered = sorted((self._gathered(plan, scores, None, m) for m in seeds), key=itemgetter(0))
        hopeful = {one.moves: one for cost, one in gathered if cost < self.cost(plan) + self.price}
        yield from list(hopeful.values())[:_REGROUPED_FOUGHT]
        for place, group in enumerate(best[:_GROUPS_FOUGHT]):
            if ranked[group][0][0] > self.cost(plan) + 2 * self.price:
                return
            yield from _pick(ranked[group], -1)
            if place < _GROUPS_FITTED:
                fitted = self._ranked(plan, scores, None, self._fitted(plan, scores, group))
                yield from (one for cost, one in fitted[:1] if cost < ranked[group][0][0])

    def _walks(self, plan: RepairPlan, likeliest: Sequence[Group]) -> list[RepairPlan]:
        def misfit(other: RepairPlan) -> float:
            return np.inf if self.fitting.spent else self._misfit(other, self._every)

        plain = [group for group in likeliest if group in self.groups and not group[0].neutral]
        found: list[RepairPlan] = []
        for group in plain[:_GROUPS_WALKED]:
            found += walked(plan, group, misfit)
            if not self.fitting.is_small and any(misfit(other) < self.price for other in found):
                break  # No other walk can do much better.
        found.sort(key=lambda other: self.fitting.misfit(other.values, self._every))
        return found[:_GROUPS_FOUGHT]

    def _if_affordable(
        self, plan: RepairPlan, old: ColumnMove | None, among: Sequence[Group]
    ) -> list[RepairPlan]:
        """In a small game one point of damage can turn a fight, so every plain move is fought."""
        if not self.fitting.is_small:
            return []
        moves = [move for group in among if not group[0].neutral for move in plain_moves(group)]
        is_cheap = len(moves) * self.fitting.full_work < SECOND
        return [plan.swapping(old, move) for move in moves] if is_cheap else []

    def _alterations(self, plan: RepairPlan) -> Iterator[RepairPlan]:
        """Each move with another curve, or with one column more or fewer, or dropped."""
        scores, hope = self.slopes.scores(plan.values), self.cost(plan) + self.price
        regrouped: Ranked = []
        for place, move in enumerate(plan.moves):
            group = move.columns
            others = [*self._simple_moves(group), *self._fitted(plan, scores, group)]
            ranked = [one for one in self._ranked(plan, scores, move, others) if one[0] < hope]
            yield from _pick(ranked, place)
            yield from self._if_affordable(plan, move, [group])
            if len(group) > 1 and group[0].kind == "stat":
                ranked = self._ranked(plan, scores, move, others, same_level=True)
                yield from (one for cost, one in ranked[:2] if cost < hope)
            regrouped += (one[:2] for one in self._regrouped(plan, scores, move, move))
            regrouped.append(self._gathered(plan, scores, move, move))
        regrouped = [one for one in regrouped if one[1].moves not in self._fought and one[0] < hope]
        yield from (one for _, one in sorted(regrouped, key=itemgetter(0))[:_REGROUPED_FOUGHT])

    def _expected(self, plan: RepairPlan, scores: Array, other: RepairPlan) -> float:
        """The cost of `other`, by the slopes."""
        differing = set(plan.moves) ^ set(other.moves)
        group = tuple(c for c in self.columns if any(c in move.columns for move in differing))
        start, end = (self.slopes.numbers(group, one.values) for one in (plan, other))
        misfit = float(self.slopes.misfits(scores, group, start, end[None])[0])
        return misfit + self.price * other.column_effort

    def _regrouped(
        self, plan: RepairPlan, scores: Array, old: ColumnMove | None, move: ColumnMove
    ) -> Iterator[tuple[float, RepairPlan, ColumnMove | None]]:
        """`move` with each column added or taken out, in place of `old`."""
        taken = {c for other in plan.moves if other is not old for c in other.columns}
        for column in self.columns:
            if column in move.columns or (column not in taken and _suits(column, move)):
                group = tuple(c for c in self.columns if (c in move.columns) != (c is column))
                if group and all(c.kind == "detail" for c in group):
                    continue
                new = ColumnMove(group, move.curve, group not in self.groups) if group else None
                if not new or (new.makes_sense and new.own_values not in (move.own_values, {})):
                    other = plan.swapping(old, new)
                    yield self._expected(plan, scores, other), other, new

    def _gathered(
        self, plan: RepairPlan, scores: Array, old: ColumnMove | None, move: ColumnMove
    ) -> tuple[float, RepairPlan]:
        """A curve on all the columns that the slopes expect it to suit, found one at a time."""
        best = plan.swapping(old, move)
        cost = self._expected(plan, scores, best)
        while step := min(
            self._regrouped(plan, scores, old, move), key=itemgetter(0), default=None
        ):
            if step[0] >= cost or step[2] is None:
                break
            cost, best, move = step[0], step[1], step[2]
        return cost, best

    def _ranked(
        self,
        plan: RepairPlan,
        scores: Array,
        old: ColumnMove | None,
        moves: Sequence[ColumnMove],
        *,
        same_level: bool = False,
    ) -> Ranked:
        """The likeliest plans not yet fought, with one of `moves` added or in place of `old`.

        `same_level` supposes that only the ratios between the columns matter. Then larger numbers
        differ only in rounding more finely, which the slopes are too rough to see for themselves.
        """
        if not moves:
            return []
        group = moves[0].columns
        start = self.slopes.numbers(group, plan.values)
        trying = np.array([move.numbers for move in moves])
        if same_level:
            trying /= np.exp(np.mean(np.log(trying / start), axis=1))[:, None]
        misfits = self.slopes.misfits(scores, group, start, trying)
        rest = plan.column_effort - (old.effort if old else 0)
        costs = misfits + self.price * (rest + np.array([move.effort for move in moves]))
        likeliest = np.argsort(costs, kind="stable")[:20]
        plans = ((float(costs[n]), plan.swapping(old, moves[n])) for n in likeliest)
        return [(cost, one) for cost, one in plans if one.moves not in self._fought]

    def _fitted(self, plan: RepairPlan, scores: Array, group: Group) -> list[ColumnMove]:
        found = fitted_curves(self.slopes, scores, group, plan.values, self.price)
        return self._distinct(group, found)

    def _distinct(self, group: Group, found: Iterable[Curve]) -> list[ColumnMove]:
        """Of the curves that round to the same numbers, the plainest."""
        moves: dict[bytes, ColumnMove] = {}
        for curve in (Curve(), *sorted(found, key=lambda curve: curve.intricacy)):
            move = ColumnMove(group, curve, group not in self.groups)
            if move.makes_sense:
                moves.setdefault(move.numbers.tobytes(), move)
        return list(moves.values())[1:]


def _suits(column: StatColumn, move: ColumnMove) -> bool:
    """Whether a move's curve means anything for another column."""
    lead = move.columns[0]
    return column.neutral == lead.neutral and column.is_share == lead.is_share


def _pick(ranked: Ranked, place: int) -> Iterator[RepairPlan]:
    """The likeliest two, and the likeliest plain one: an exact answer is usually plain."""
    plans = [plan for _, plan in ranked]
    yield from plans[:2]
    yield from [p for p in plans if p.moves and p.moves[place].curve.intricacy <= 0.3][:1]
    yield from [p for p in plans if p.moves and not p.moves[place].curve.intricacy][:1]
