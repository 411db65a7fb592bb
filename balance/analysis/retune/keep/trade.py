"""The trade between drift and what there is to explain: a few whole repairs along it.

A sentence has a price in points of drift. Column moves are added while they pay that price, and
then at a fifth of it. Each plan on the way is mended, so that it meets every claim and law, and
given the single values that pay. The recommended one has the least drift plus price of effort.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from balance.analysis.drift.measures import has_quick_tables
from balance.analysis.retune.keep.ceilings import with_ceilings
from balance.analysis.retune.keep.columns import Column
from balance.analysis.retune.keep.plans import Plan
from balance.analysis.retune.keep.requirements import Requirement, missed
from balance.analysis.retune.keep.rescaling import Rescaler
from balance.analysis.retune.keep.singles import Finisher
from balance.analysis.retune.keep.trials import Trials
from balance.analysis.retune.limits import Limits

MOST_SENTENCES, MOST_FOR_THE_FAITHFUL = 12, 24
# A sentence is worth this share of the unrepaired drift, and at least this many points.
_PRICE, _LEAST_PRICE, _FAITHFUL_DISCOUNT = 0.015, 0.1, 5
# In fights: for the column moves, and for the single values of each plan.
_QUICK_WORK, _SLOW_WORK, _SINGLES_SHARE = 14_000, 16_000, 0.12
_SUSPECTS = 3


@dataclass(frozen=True)
class Trade:
    """`others` are shown beside `recommended`. Each of `blockers` has the plan without it."""

    recommended: Plan | None
    others: Sequence[Plan]
    blockers: dict[Requirement, Plan]


@dataclass
class Planner:
    trials: Trials
    columns: Sequence[Column]
    limits: Limits
    locked: Collection[str]
    needs: Sequence[Requirement]
    factor: float
    dearness: float
    progress: Callable[[str], None]
    interrupted: bool = False

    def __post_init__(self) -> None:
        trials = self.trials
        self.price = max(_LEAST_PRICE, _PRICE * trials.misfit({})) * max(self.dearness, 0.01)
        self.work = _QUICK_WORK if has_quick_tables(trials.design) else _SLOW_WORK
        trials.most_work = self.work
        self.rescaler = Rescaler(trials, self.columns, self.progress)
        # What the claims refused of the first plan that was finished.
        self.refused: dict[Requirement, float] | None = None

    @contextmanager
    def _until_interrupted(self) -> Iterator[None]:
        """After a Ctrl-C only the claims are mended. A second one ends that too."""
        try:
            yield
        except KeyboardInterrupt:
            if self.interrupted:
                raise
            self.interrupted, self.trials.deadline = True, 0

    def trade(self, others: int) -> Trade:
        plans = [Plan()]
        with self._until_interrupted():
            for plan in self.rescaler.improved(Plan(), self.price):
                plans.append(plan)
        finisher = self._finisher(self.price)
        best, finished = plans[-1], list[Plan]()
        with self._until_interrupted():
            for plan in self._worth_finishing(plans, finished):
                finished += self._finished(plan, finisher, MOST_SENTENCES)
        if self.interrupted and not finished:
            finished += self._finished(best, finisher, MOST_SENTENCES)
        if not finished:
            return Trade(None, (), {})
        recommended, blockers = self._choice(finished), dict[Requirement, Plan]()
        with self._until_interrupted():
            blockers = self._blockers(best, recommended)
            if others and self.trials.misfit(recommended.values) > self.price:
                finished += self._faithful(best)
                recommended = self._choice(finished)
        return Trade(recommended, self._ends(finished, recommended)[:others], blockers)

    def _finisher(self, price: float) -> Finisher:
        slopes = self.rescaler.slopes
        return Finisher(slopes, self.columns, self.limits, self.factor, self.needs, price)

    def _worth_finishing(self, plans: list[Plan], finished: list[Plan]) -> Iterator[Plan]:
        """The best plan, and then any earlier one that may come out shorter or cheaper."""
        finisher = self._finisher(self.price)
        for plan in reversed(plans):
            shortest = min((one.sentences for one in finished), default=MOST_SENTENCES)
            is_short = len(plan.moves) <= 1 and not self.trials.out_of_time
            is_short &= plan.sentences + len(missed(self.needs, plan.values)) / 2 < shortest
            cheapest = min(map(finisher.cost, finished), default=None)
            if cheapest is None or is_short or finisher.cost(plan) < cheapest:
                yield plan

    def _finished(self, plan: Plan, finisher: Finisher, most_sentences: int) -> list[Plan]:
        """The plan mended, and then with the single values that pay; nothing if it cannot be."""
        trials = self.trials
        self.progress(f"Drift {trials.drift(plan.values):.1f}: mending the claims")
        mended = finisher.mended(with_ceilings(plan, trials.design, self.needs, self.locked))
        if mended is None:
            return []
        self.progress(f"Drift {trials.drift(mended.values):.1f}: trying single values")
        trials.most_work = trials.work + _SINGLES_SHARE * self.work
        polished, refused = finisher.polished(mended, most_sentences)
        self.refused = refused if self.refused is None else self.refused
        return [polished, mended]

    def _faithful(self, plan: Plan) -> list[Plan]:
        price = self.price / _FAITHFUL_DISCOUNT
        self.trials.most_work = self.trials.work + self.work / 5
        *_, plan = plan, *self.rescaler.improved(plan, price)
        return self._finished(plan, self._finisher(price), MOST_FOR_THE_FAITHFUL)

    def _choice(self, plans: list[Plan]) -> Plan:
        cost = self._finisher(self.price).cost
        return min(plans, key=lambda plan: (max(plan.sentences, MOST_SENTENCES), cost(plan)))

    def _ends(self, plans: list[Plan], recommended: Plan) -> list[Plan]:
        """The most faithful plan and the shortest, and then any between that nothing beats."""

        def drift(plan: Plan) -> float:
            return round(self.trials.drift(plan.values), 1)

        front: list[Plan] = []
        for plan in sorted(plans, key=lambda plan: (plan.sentences, drift(plan))):
            if not front or drift(plan) < drift(front[-1]):
                front.append(plan)
        shorter = [plan for plan in front if plan.sentences < recommended.sentences]
        closer = [plan for plan in front if drift(plan) < drift(recommended)]
        return list(dict.fromkeys((*closer[-1:], *shorter, *closer)))

    def _blockers(self, best: Plan, recommended: Plan) -> dict[Requirement, Plan]:
        """The relationships and laws without any one of which a repair would be far better."""
        trials, found = self.trials, {}
        drift = trials.drift(recommended.values)
        far = max(3 * self.price, drift / 5)
        free = with_ceilings(best, trials.design, self.needs, self.locked).values
        suspects = [one for one, gain in (self.refused or {}).items() if gain > far / 2]
        if drift - trials.drift(free) > far / 2:
            suspects = [*missed(self.needs, free), *suspects]
        suspects = [one for one in dict.fromkeys(suspects) if one.demand.kind != "limit"]
        for suspect in suspects[:_SUSPECTS]:
            rest = [one for one in self.needs if one is not suspect]
            finisher = replace(self._finisher(self.price), needs=rest)
            for plan in self._finished(best, finisher, MOST_SENTENCES)[:1]:
                if drift - trials.drift(plan.values) > far and suspect.is_missed(plan.values):
                    found[suspect] = plan
        return found
