"""The trade between drift and what there is to explain: a few whole repairs along it.

A sentence has a price in points of drift. Column moves are added while they pay that price, and
then at a fifth of it. Plans on the way are mended, so that they meet every claim and law, and given
the single values that pay. The recommended one has the least drift plus price of effort.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import inf

from balance.analysis.drift.fights import has_slow_duels
from balance.analysis.retune import CHARGE
from balance.analysis.retune.keep.ceilings import with_ceilings
from balance.analysis.retune.keep.columns import StatColumn
from balance.analysis.retune.keep.fitting import FittedFights
from balance.analysis.retune.keep.mending import Mender
from balance.analysis.retune.keep.plans import FEW_SENTENCES, RepairPlan
from balance.analysis.retune.keep.requirements import Requirement, cramped, missed
from balance.analysis.retune.keep.rescaling import Rescaler
from balance.analysis.retune.keep.singles import Polisher
from balance.analysis.retune.limits import Limits
from balance.combat.trials import SECOND

# A change that leaves more than this share of its drift has not been undone.
MOSTLY_UNDONE, _GOOD_ENOUGH = 0.4, 0.2
# A sentence is worth this share of the unrepaired drift, and at least this many points.
_PRICE, _LEAST_PRICE, _FAITHFUL_DISCOUNT = 0.015, 0.2, 5
# The column moves get this many trials' work, within bounds; each later stage a share of it again.
_TRIALS, _LEAST_WORK, _MOST_WORK = 100, 5 * SECOND, 32 * SECOND
_RESTARTS, _SINGLES, _FAITHFUL = 0.8, 0.12, 0.25
# Judging a claim is counted as this many fights. Each mending but the first may take a third of
# the work of all of them. Past `_SLOW_CLAIM`, mending tries hits alone before it tries everything.
_A_CLAIM, _MENDING, _SLOW_CLAIM = 3, 5 * SECOND, SECOND // 100
# What a broken claim is likely to cost, in sentences.
_A_BREAK = 2
_SUSPECTS = 3


@dataclass(frozen=True)
class TradeOff:
    """`plans` begin with the recommended one. Each of `blockers` has the best plan without it.

    The plans meet `needs`, which are all that were asked unless some had to be given up.
    """

    plans: Sequence[RepairPlan]
    blockers: dict[Requirement, RepairPlan]
    needs: Sequence[Requirement]


class RepairPlanner:
    def __init__(
        self,
        fitting: FittedFights,
        columns: Sequence[StatColumn],
        limits: Limits,
        factor: float,
        needs: Sequence[Requirement],
        progress: Callable[[str], None],
    ) -> None:
        self.fitting, self.limits, self.factor = fitting, limits, factor
        self.needs, self.progress, self.interrupted = needs, progress, False
        dearness = max(limits.charge / CHARGE, 0.01)
        self.price = max(_LEAST_PRICE, _PRICE * fitting.misfit({})) * dearness
        self.work = min(max(_TRIALS * fitting.full_work, _LEAST_WORK), _MOST_WORK)
        fitting.allow(self.work)
        self.rescaler = Rescaler(fitting, columns, progress)
        self._menders: dict[tuple[RepairPlan, int], Mender] = {}
        claim_work = _A_CLAIM * fitting.measurer.typical
        self._judged, self._most_judged = 0, _MENDING / claim_work
        self._mending_paths = [list(limits.spans)]
        if claim_work > _SLOW_CLAIM:
            hits = f".{fitting.design.system.hits_stat}"
            self._mending_paths.insert(0, [path for path in limits.spans if path.endswith(hits)])

    @contextmanager
    def _until_interrupted(self) -> Iterator[None]:
        """After a Ctrl-C only the claims are mended. A second one ends that too."""
        try:
            yield
        except KeyboardInterrupt:
            if self.interrupted:
                raise
            self.interrupted, self.fitting.deadline = True, 0

    def trade(self, *, with_faithful: bool) -> TradeOff:
        steps, done, blockers = [RepairPlan()], list[RepairPlan](), dict[Requirement, RepairPlan]()
        with self._until_interrupted():
            self._rescale(steps)
        best = self._least_breaking(steps.pop())
        mended = self._mended(best, self.needs, essential=True)
        if not mended:
            mended = self._mended_in_part(best)
        done += filter(None, [mended])
        with self._until_interrupted():
            refused = self._finish(mended, done)
            for plan in reversed(steps):
                if self._may_compete(plan := self._with_ceilings(plan), done):
                    self._finish(self._mended(plan, self.needs, essential=not done), done)
            if done:
                blockers = self._blockers(best, min(done, key=self._cost), refused)
            if done and with_faithful:
                done += self._faithful(best, min(done, key=self._cost))
        return TradeOff(sorted(done, key=self._cost), blockers, self.needs)

    def _rescale(self, steps: list[RepairPlan]) -> None:
        """Extend `steps` by ever better plans of column moves."""
        fitting, rescaler = self.fitting, self.rescaler
        for plan in rescaler.improved(RepairPlan(), self.price):
            steps.append(plan)
        # The best first move may be a dead end, and a poor one may pay once others follow it.
        fitting.allow(_RESTARTS * self.work)
        unrepaired = fitting.misfit({})
        is_far = fitting.misfit(steps[-1].values) > MOSTLY_UNDONE * unrepaired
        with_hits = is_far and not has_slow_duels(fitting.design)
        for start in rescaler.other_starts(steps[-1], with_hits=with_hits):
            left = fitting.misfit(steps[-1].values)
            if fitting.spent or left < max(5 * self.price, _GOOD_ENOUGH * unrepaired):
                break
            *_, plan = start, *rescaler.improved(start, self.price, refit=False)
            if rescaler.cost(plan) < rescaler.cost(steps[-1]):
                steps.append(plan)
        rescaler.freshen(steps[-1])

    def _with_ceilings(self, plan: RepairPlan) -> RepairPlan:
        return with_ceilings(plan, self.fitting.design, self.needs, self.limits.locked)

    def _least_breaking(self, best: RepairPlan) -> RepairPlan:
        """Column moves ignore the claims, so a plan that is nearly as good may break fewer."""
        plans = [self._with_ceilings(best)]
        if missed(self.needs, plans[0].values):
            plans += map(self._with_ceilings, self.rescaler.runners_up(best))

        def cost(plan: RepairPlan) -> float:
            breaks = len(missed(self.needs, plan.values))
            return self._cost(plan) + self.price * _A_BREAK * breaks

        return min(plans, key=cost)

    def _polisher(self, price: float, needs: Sequence[Requirement]) -> Polisher:
        return Polisher(self.rescaler.slopes, self.factor, needs, price)

    def _cost(self, plan: RepairPlan) -> float:
        return self._polisher(self.price, self.needs).cost(plan)

    def _may_compete(self, plan: RepairPlan, done: list[RepairPlan]) -> bool:
        """Whether a plan with fewer column moves may come out shorter or cheaper once mended."""
        if not done:
            return True
        breaks = len(missed(self.needs, plan.values))
        is_short = plan.sentences + 0.75 * breaks < min(one.sentences for one in done)
        is_cheap = self._cost(plan) + self.price * breaks < min(map(self._cost, done))
        return (is_short or is_cheap) and not self.fitting.out_of_time

    def _mended(
        self, plan: RepairPlan, needs: Sequence[Requirement], *, essential: bool = False
    ) -> RepairPlan | None:
        """A plan that meets every need, with room unless that costs too much."""
        self.progress(f"Drift {self.fitting.drift(plan.values):.1f}: mending the claims")
        for stage, paths in enumerate(self._mending_paths):
            if (plan, stage) not in self._menders:
                mender = Mender(plan, self.rescaler.slopes, paths, self.factor, self.price)
                self._menders[plan, stage] = mender
            if found := self._with_room(self._menders[plan, stage], needs, essential=essential):
                return found
        return None

    def _mended_in_part(self, plan: RepairPlan) -> RepairPlan | None:
        """Take on the broken needs one at a time, and from now on give up any that fails."""
        broken = missed(self.needs, plan.values)
        met = [one for one in self.needs if one not in broken]
        mender = self._menders[plan, len(self._mending_paths) - 1]
        for one in sorted(broken, key=lambda one: one.demand.kind == "relationship"):
            if not self.fitting.out_of_time and mender.mended([*met, one], self._most_judged):
                met.append(one)
        self.needs = [one for one in self.needs if one in met]
        return self._mended(plan, self.needs, essential=True)

    def _with_room(
        self, mender: Mender, needs: Sequence[Requirement], *, essential: bool
    ) -> RepairPlan | None:
        def within_allowance(wanted: Sequence[Requirement]) -> RepairPlan | None:
            left = 0 if self.fitting.out_of_time else self._most_judged - self._judged
            before, found = mender.judged, mender.mended(wanted, min(self._most_judged / 3, left))
            self._judged += mender.judged - before
            return found

        if not (bare := mender.mended(needs, inf) if essential else within_allowance(needs)):
            return None
        options, wanted = [bare], list(needs)
        for tight in cramped(needs, bare.values):
            assert tight.roomy
            if roomier := within_allowance([*wanted, tight.roomy]):
                options.append(roomier)
                if min(options, key=self._cost) is roomier:
                    wanted.append(tight.roomy)
        return min(options, key=self._cost)

    def _finish(
        self, mended: RepairPlan | None, done: list[RepairPlan]
    ) -> dict[Requirement, float]:
        """Add to `done` the plan, with and without the single values that pay."""
        if mended is None:
            return {}
        done.append(mended)
        if self._cost(mended) > min(map(self._cost, done)) + 10 * self.price:
            return {}
        polished, refused = self._polished(mended, self.price, self.needs, FEW_SENTENCES)
        done.append(polished)
        return refused

    def _polished(
        self, plan: RepairPlan, price: float, needs: Sequence[Requirement], most_sentences: int
    ) -> tuple[RepairPlan, dict[Requirement, float]]:
        self.progress(f"Drift {self.fitting.drift(plan.values):.1f}: trying single values")
        self.fitting.allow(_SINGLES * self.work)
        return self._polisher(price, needs).polished(plan, most_sentences)

    def _faithful(self, best: RepairPlan, recommended: RepairPlan) -> list[RepairPlan]:
        fitting, price = self.fitting, self.price / _FAITHFUL_DISCOUNT
        if fitting.misfit(recommended.values) < self.price:
            return []
        fitting.allow(_FAITHFUL * self.work)
        *_, closer = best, *self.rescaler.improved(replace(best, ceilings=()), price)
        starts = [recommended]
        if fitting.misfit(closer.values) < fitting.misfit(best.values) - self.price:
            starts += filter(None, [self._mended(self._with_ceilings(closer), self.needs)])
        start = min(starts, key=self._polisher(price, self.needs).cost)
        return [start, self._polished(start, price, self.needs, 2 * FEW_SENTENCES)[0]]

    def _blockers(
        self, best: RepairPlan, recommended: RepairPlan, refused: dict[Requirement, float]
    ) -> dict[Requirement, RepairPlan]:
        """The relationships and laws without any one of which a repair would be far better."""
        fitting, found = self.fitting, {}
        drift = fitting.drift(recommended.values)
        far = max(3 * self.price, drift / 6)
        suspects = [one for one, gain in refused.items() if gain > far / 2]
        if drift - fitting.drift(best.values) > far / 2:
            suspects = [*missed(self.needs, best.values), *suspects]
        options = {
            suspect: plan
            for suspect in dict.fromkeys(suspects)
            if suspect.demand.kind != "limit"
            if (plan := self._mended(best, self._without(suspect)))
        }
        for suspect in sorted(options, key=lambda one: self._cost(options[one]))[:_SUSPECTS]:
            rest = self._without(suspect)
            plan, _ = self._polished(options[suspect], self.price, rest, FEW_SENTENCES)
            if drift - fitting.drift(plan.values) > far and suspect.is_missed(plan.values):
                found[suspect] = plan
        return found

    def _without(self, need: Requirement) -> list[Requirement]:
        return [one for one in self.needs if one is not need]
