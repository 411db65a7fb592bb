"""A plan as the moves that a designer reads: a sentence each, and what would be lost without it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.analysis.retune.keep.fitting import FittedFights, Values
from balance.analysis.retune.keep.plans import RepairPlan
from balance.analysis.retune.keep.requirements import Requirement, cramped, missed
from balance.analysis.retune.keep.wording import ceiling_sentence, column_sentence, units_sentence
from balance.analysis.retune.moves import Move, MoveKind, Need
from balance.analysis.retune.sentences import single_sentence


def explained(
    plan: RepairPlan, fitting: FittedFights, needs: Sequence[Requirement]
) -> Iterator[Move]:
    design = fitting.design

    def move(
        kind: MoveKind, sentence: str, values: Values, without: RepairPlan, why: str = ""
    ) -> Move:
        start = plan.by_columns if kind == "single" else {}
        changes = {p: (start.get(p, design.values[p]), value) for p, value in values.items()}
        lost = [one for one in missed(needs, without.values) if not one.is_missed(plan.values)]
        mends = tuple(_need(one) for one in lost if one.is_missed({}))
        keeps = tuple(_need(one) for one in lost if not one.is_missed({}))
        saves = fitting.drift(without.values) - fitting.drift(plan.values)
        found = Move(kind, sentence, changes, mends, keeps, saves, why)
        tight = [one for one in cramped(needs, without.values) if one not in lost]
        tight = [one for one in tight if one not in cramped(needs, plan.values)]
        if tight and kind == "single" and not lost:
            return replace(found, because=f"Leaves room in: {tight[0].demand.says.rstrip('.')}.")
        return found if found.reason else replace(found, because=_SMALL)

    for one in plan.moves:
        kind: MoveKind = "modifier" if one.columns[0].kind == "modifier" else "column"
        yield move(kind, column_sentence(design, one), one.own_values, plan.swapping(one, None))
        if one.followers:
            undone = {path: design.values[path] for path in one.followers}
            without = replace(plan, singles={**plan.singles, **undone})
            yield move("limit", units_sentence(design, one), one.followers, without, _SAME_UNITS)
    for ceiling in plan.ceilings:
        without = replace(plan, ceilings=tuple(c for c in plan.ceilings if c is not ceiling))
        yield move("limit", ceiling_sentence(ceiling), ceiling.values, without, _AS_TIGHT)
    for path, value in plan.singles.items():
        before = plan.by_columns.get(path, design.values[path])
        sentence = single_sentence(design, path, before, value)
        if before != design.values[path]:
            sentence = f"Then {sentence[0].lower()}{sentence[1:]}"
        yield move("single", sentence, {path: value}, plan.without_single(path))


_SAME_UNITS = "These are counted in the rescaled stat's units, so they move with it."
_AS_TIGHT = "These limits move with the rescaled stats, and bind as tightly as they did."
_SMALL = "Keeps fights that drift leaves out: damage in capped fights, or under other conditions."


def _need(one: Requirement) -> Need:
    return Need(one.demand.id, one.demand.says)
