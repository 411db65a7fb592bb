"""A whole repair that keeps matchups: find the trade, then verify and explain each point of it.

`fitting` holds the fights and `columns` what may move. `slopes` ranks moves cheaply, `rescaling`
chooses the column moves, `ceilings` and `singles` complete a plan, and `trade` directs them.
"""

import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache
from glob import escape
from math import log
from typing import Generic

from balance.analysis.drift.drift import DriftedFight, DriftGauge
from balance.analysis.drift.fights import changed_paths, has_slow_duels
from balance.analysis.retune import SECONDS
from balance.analysis.retune.demands import Demand, demands
from balance.analysis.retune.keep.columns import column_name, movable_columns
from balance.analysis.retune.keep.explaining import explained
from balance.analysis.retune.keep.fitting import FittedFights, Values
from balance.analysis.retune.keep.plans import RepairPlan
from balance.analysis.retune.keep.requirements import Requirement, is_slow, requirements
from balance.analysis.retune.keep.trade import MOSTLY_UNDONE, RepairPlanner
from balance.analysis.retune.limits import Limits, read_limits
from balance.analysis.retune.moves import FAR, Blocker, Need
from balance.analysis.retune.repair import Edit, G, Repair, Status
from balance.analysis.retune.run import RETUNED, Progress, patterns, retune, vet_effort
from balance.claims.book import Book
from balance.claims.check import check, vet_subjects
from balance.claims.reprint import reprinted, stale_figures
from balance.design.design import Design
from balance.design.errors import NoAnswer
from balance.design.numbers import plural

# A longer repair is shown only if it saves these points of drift, and this share of it.
_NOTICED, _NOTICED_SHARE = 0.15, 0.1
_A_COLUMN_SAVES = 0.5
# A plan that fits its own fights best gives way to one that is this much closer on the others.
_MISJUDGED = 1


def set_by_the_designer(reference: Design, design: Design) -> list[str]:
    """What was changed, and the modifiers through which a changed modifier could be undone."""
    changed = [path for path in changed_paths(reference, design) if path in design]
    modifiers = [p for p in changed if p in design.rule_paths and not p.startswith("tables.")]
    globs = {column_name(design, path) for path in modifiers}
    globs |= {f"{p.rpartition('.')[0]}.*" for p in modifiers if p.count(".") > 1}
    kin = (path for path in design.rule_paths if any(fnmatchcase(path, glob) for glob in globs))
    return list(dict.fromkeys((*changed, *kin)))


def keep_matchups(
    gauge: DriftGauge,
    book: Book,
    as_game: Callable[[Design, Book], G],
    *,
    vary: str | Iterable[str],
    lock: str | Iterable[str],
    factor: float,
    charge: float,
    keep_order: bool,
    alternatives: int,
    seconds: float,
    progress: Progress,
) -> Repair[G]:
    """Takes what a least change does. The search ends by counting its work, not by `seconds`."""
    design, vary = gauge.changed, patterns(vary)
    vet_effort(alternatives, seconds)
    vet_subjects(design, book)  # A fault in the files is bad input, not a claim that is missed.
    lock = [*patterns(lock), *map(escape, set_by_the_designer(gauge.original, design))]
    limits = read_limits(design, vary, lock, factor, charge, keep_order)
    keeping = _Keeping(
        gauge, book, as_game, limits, limits.spans if vary else None, factor, progress
    )
    found = keeping.repair(alternatives, seconds)
    if found and (not found.unmended or found.stopped or has_slow_duels(design)):
        return found
    # The search for a least change is more thorough about claims, and can tell which conflict.
    least = retune(
        design,
        book,
        as_game,
        vary=vary,
        lock=lock,
        factor=factor,
        charge=charge,
        keep_order=keep_order,
        alternatives=0,
        seconds=min(seconds, SECONDS),
        progress=progress,
    )
    if found and least.unmended and not least.conflict:
        return found
    status: Status = "impossible" if least.status == "impossible" else "best_found"
    least = replace(least, status=status, gauge=gauge, keep="matchups", label="recommended")
    if found and not least.unmended and found.drift.repaired < least.drift.repaired / 2:
        return replace(least, blockers=keeping.given_up(found, least))
    return least


@dataclass(frozen=True)
class _Keeping(Generic[G]):
    """`chosen` are the only paths that may move, unless it is None."""

    gauge: DriftGauge
    book: Book
    as_game: Callable[[Design, Book], G]
    limits: Limits
    chosen: Collection[str] | None
    factor: float
    progress: Progress

    def repair(self, alternatives: int, seconds: float) -> Repair[G] | None:
        """It leaves `unmended` any claim or law that it could not meet with the rest."""
        design, original, locked = self.gauge.changed, self.gauge.original, self.limits.locked
        self.progress("Fighting the reference fights")
        fitting = FittedFights(self.gauge.reference, design, time.monotonic() + seconds)
        if not fitting.counted:
            raise NoAnswer("There are no matchups to keep: no fight can be held in both games.")
        columns = movable_columns(fitting, self.chosen, locked)
        wanted = demands(design, self.book, self.limits)
        quick = [one for one in wanted if not is_slow(design, self.book, one)]
        needs = list(requirements(quick, design, original, self.book))
        planner = RepairPlanner(fitting, columns, self.limits, self.factor, needs, self.progress)
        trade = planner.trade(with_faithful=alternatives > 0)
        if not trade.plans:
            return None
        stopped = "time limit" if fitting.out_of_time else ""
        self.progress("Checking the repair as an edited game")
        plans = self._shown(trade.plans, fitting)[: 1 + alternatives]
        found = [self._verified(plan, fitting, trade.needs, wanted) for plan in plans]
        fewest = min(len(one.unmended) for one in found)
        best, *others = (one for one in found if len(one.unmended) == fewest)
        if {one.id for one in best.unmended} - {one.demand.id for one in needs}:
            stopped = "a claim is too slow to search on"
        others.sort(key=lambda other: (len(other.moves), -other.drift.repaired))
        return replace(
            best,
            label="recommended",
            alternatives=tuple(_labelled(best, others)),
            blockers=tuple(
                self._blocker(Need(one.demand.id, one.demand.says), one.reads, plan.values, best)
                for one, plan in trade.blockers.items()
            ),
            must_differ=_must_differ(best, others),
            stopped="interrupted" if planner.interrupted else stopped,
        )

    def _shown(self, plans: Sequence[RepairPlan], fitting: FittedFights) -> list[RepairPlan]:
        """The recommended plan, the most faithful, the shortest, and any that lie between."""

        @cache
        def drift(plan: RepairPlan) -> float:
            if not fitting.sampled:
                return round(fitting.drift(plan.values), 1)
            # A plan must also be better on the fights that it was not fitted to.
            return round(self.gauge.drift(fitting.design.trying(plan.values)).repaired, 1)

        front: list[RepairPlan] = []
        for plan in sorted(dict.fromkeys(plans), key=lambda plan: plan.sentences):
            if not front or drift(plan) < drift(front[-1]):
                front = [*(one for one in front if one.sentences < plan.sentences), plan]
        best = plans[0]
        as_short = [plan for plan in front if plan.sentences <= best.sentences]
        if fitting.sampled and drift(as_short[-1]) < drift(best) - _MISJUDGED:
            best = as_short[-1]
        shorter = [plan for plan in front if plan.sentences < best.sentences]
        if shorter and drift(shorter[-1]) < drift(best):
            best = shorter.pop()
        # Nobody would reprint a whole column for a gain that no player could notice.
        for plan in [one for one in shorter if len(one.moves) < len(best.moves)][-1:]:
            if drift(plan) < drift(best) + _A_COLUMN_SAVES:
                best, shorter = plan, shorter[: shorter.index(plan)]
        worth_showing = drift(best) - max(_NOTICED, _NOTICED_SHARE * drift(best))
        closer = [p for p in front if drift(p) < worth_showing and p.sentences >= best.sentences]
        return list(dict.fromkeys((best, *closer[-1:], *shorter, *closer)))

    def _verified(
        self,
        plan: RepairPlan,
        fitting: FittedFights,
        needs: Sequence[Requirement],
        wanted: Sequence[Demand],
    ) -> Repair[G]:
        """The plan, checked again from scratch as any edited game would be."""
        design = self.gauge.changed
        mended = design.edit(plan.values, RETUNED)
        verdicts = check(mended, self.book)
        relationships = [one for one in verdicts.claims if not one.claim.is_figure]
        failing = {one.id for one in relationships if one.verdict == "fails"}
        failing |= {one.id for one in (*verdicts.problems, *verdicts.warnings)}
        moves, reprints = tuple(explained(plan, fitting, needs)), stale_figures(verdicts.claims)
        last = {path: move for move in moves for path in move.paths}
        broken = [one for one in wanted if one.at({})]
        reads = [*fitting.readers(), *(path for one in broken for path in one.all_reads)]
        return Repair(
            "best_found",
            design,
            mended,
            reprinted(self.book, reprints),
            self.as_game,
            self._within(),
            tuple(Need(one.id, one.says) for one in broken),
            design.basis(reads),
            edits=tuple(
                Edit(path, design.values[path], mended.values[path], move.mends, move.keeps)
                for path, move in last.items()
                if mended.values[path] != design.values[path]
            ),
            cost=total_change(design, plan.values, self.limits.charge),
            verified="float" if any(one.method == "float" for one in relationships) else "exact",
            reprints=reprints,
            unmended=tuple(Need(one.id, one.says) for one in wanted if one.id in failing),
            gauge=self.gauge,
            keep="matchups",
            planned=moves,
        )

    def _within(self) -> str:
        within = (
            f"{plural(len(self.limits.locked), 'value is', 'values are')} locked, with all that "
        )
        within += "you changed; zero stays zero; and a single value stays within a factor of "
        within += f"{self.factor:g} of its own, or of where a column move puts it"
        return within + ("; units of one class keep their order" if self.limits.orders else "")

    def given_up(self, partial: Repair[G], whole: Repair[G]) -> tuple[Blocker, ...]:
        """The one claim, if it is one, that stands between a whole repair and a closer one."""
        if len(partial.unmended) > 1 or partial.unmended[0].id not in self.book.claims:
            return ()
        return (self._blocker(partial.unmended[0], (), partial.changes, whole),)

    def _blocker(
        self, need: Need, reads: Iterable[str], without: Values, best: Repair[G]
    ) -> Blocker:
        design, claim = self.gauge.changed, self.book.claims.get(need.id)
        drift = self.gauge.drift(design.trying(without)).repaired
        limits = [path for path in reads if path in design.rule_paths]
        assumed = claim.threshold == "assumed" if claim else design.basis(limits).assumed
        return Blocker(need, drift, best.drift.repaired - drift, "assumed" if assumed else "stated")


def total_change(design: Design, values: Values, charge: float) -> float:
    """As a least change counts it, for comparison."""
    ratios = (value / design.values[path] for path, value in values.items())
    return round(sum(abs(log(ratio)) + charge for ratio in ratios if ratio != 1), 6)


def _must_differ(best: Repair[G], others: Sequence[Repair[G]]) -> tuple[DriftedFight, ...]:
    """If no repair undoes most of the change, the fights that even the closest leaves far off."""
    closest = min((one.drift for one in (best, *others)), key=lambda drift: drift.repaired)
    if closest.repaired < max(1, MOSTLY_UNDONE * closest.unrepaired):
        return ()
    far = {one.of for one in closest.fights if _stays_far(one)}
    found = (one for one in best.drift.fights if one.of in far and _stays_far(one))
    return tuple(sorted(found, key=lambda one: -round(abs(one.repaired - one.before), 9)))


def _stays_far(fight: DriftedFight) -> bool:
    """A fight that only the repair moved is its side effect, and no part of the change."""
    return min(abs(now - fight.before) for now in (fight.unrepaired, fight.repaired)) >= FAR


def _labelled(best: Repair[G], others: Sequence[Repair[G]]) -> Iterator[Repair[G]]:
    for other in others:
        if len(other.moves) < len(best.moves):
            label = "fewest edits" if other is others[0] else "fewer edits"
        else:
            label = "most faithful" if other is others[-1] else "more faithful"
        yield replace(other, label=label)
