"""Why there is no repair: a smallest set of claims that conflict, and what stands in the way."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from balance.analysis.retune.demands import Demand
from balance.analysis.retune.limits import Limits, Point, Span, span_of
from balance.analysis.retune.model import run
from balance.analysis.retune.search import Search
from balance.combat.tunable import scale_of, tunable
from balance.design.design import Design
from balance.design.stats import as_typed, is_number

WIDE_FACTOR = 10
_WIDE_ROUNDS, _WIDE_CELLS = 40, 12_000


def smallest_conflict(search: Search, demands: Sequence[Demand]) -> list[Demand]:
    """Any conflict includes something that each point misses, so try the smallest such set.

    If that set can be met after all, the point that meets it rules the set out.
    """
    from ortools.sat.python import cp_model

    limits = [demand for demand in demands if demand.kind == "limit"]
    claims = [demand for demand in demands if demand.kind != "limit"]
    model = cp_model.CpModel()
    chosen = {claim: model.new_bool_var("") for claim in claims}
    model.minimize(sum(chosen.values()))
    point: Point | None = {}
    suspects: list[Demand] = []
    while point is not None:
        model.add_bool_or([chosen[claim] for claim in claims if claim.at(point)])
        solver = run(model, search.seconds_left())
        assert solver, "a point met every demand"
        suspects = [claim for claim in claims if solver.value(chosen[claim])]
        point = search.find([*suspects, *limits])
        if point is None:
            point = search.prove([*suspects, *limits])
    return suspects


def obstacles(design: Design, search: Search, conflict: Sequence[Demand]) -> tuple[str, ...]:
    """Lift every limit at a high price, and see which ones the cheapest repair then crosses."""
    limits = search.limits
    read = dict.fromkeys(path for demand in conflict for path in demand.all_reads)
    paths = [path for path in read if is_number(design.values[path])]
    # Other numbers are tried only if no stat will do, and the rules last of all.
    natural = {*tunable(design), *limits.spans, *limits.locked}
    stats = [path for path in paths if path in natural]
    of_units = [path for path in paths if path in natural or path not in design.rule_paths]
    for chosen in dict.fromkeys(map(tuple, (stats, of_units, paths))):
        wide = Limits({p: _wide(design, p) for p in chosen}, limits.charge, preferred=limits.spans)
        freed = [replace(d, limits=wide, reads={}, all_reads={}, answers={}) for d in conflict]
        wider = Search(wide, search.deadline)
        if (point := wider.find(freed, most_rounds=_WIDE_ROUNDS)) is not None:
            return tuple(_crossed(design, limits, wide.values(point)))
    numbers = f"numbers within {WIDE_FACTOR} times"
    if wider.try_every_point(freed, _WIDE_CELLS) and wider.rules_out_all(freed):
        return (f"No lock or limit is to blame: no {numbers} would mend this.",)
    return (f"No lock or limit seems to be the cause: a short search of {numbers} found none.",)


def _wide(design: Design, path: str) -> Span:
    span, legal = span_of(design, path, WIDE_FACTOR), scale_of(design, path)
    most = min(max(span.most, WIDE_FACTOR), legal.most or 10**9)
    least = min(span.least, 0) if legal.least is None else max(legal.least, min(span.least, -most))
    return replace(span, least=least, most=most)


def _crossed(design: Design, limits: Limits, point: Mapping[str, float]) -> Iterator[str]:
    for path, value in point.items():
        span, start = limits.spans.get(path), design.values[path]
        typed = partial(as_typed, design, path)
        need = f"{path} would have to go from {typed(start)} to {typed(value)}"
        if path in limits.locked:
            yield f"{need}, but it is locked."
        elif start == 0 and path in tunable(design):
            yield f"{need}, but zero stays zero."
        elif span is None:
            yield f"{need}, but it is not among the paths to vary."
        elif not span.real(span.least) <= value <= span.real(span.most):
            least, most = (typed(span.real(end)) for end in (span.least, span.most))
            yield f"{need}, but the factor limits it to between {least} and {most}."
    for lower, higher in limits.orders:
        if point.get(lower, design.values[lower]) > point.get(higher, design.values[higher]):
            yield f"{lower} would have to pass {higher}, but units of one class keep their order."
