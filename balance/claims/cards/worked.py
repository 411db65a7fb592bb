"""Worked examples, step by step, with the source's figures in a column beside ours."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from balance.claims.cards.check import headline
from balance.claims.verdict import Verdict
from balance.claims.worked import Example, Sequel, Worked, WorkedStep
from balance.combat.outcome import ChanceStep
from balance.design.design import Design
from balance.design.numbers import Number, number, percent, plural
from balance.render.blocks import Block, Card, Cell, Finding, Fold, Table, Text, card, findings
from balance.render.common import listing, marked, rests_on

_COLUMNS = ["Step", ">Computed", ">The source"]
_KEY = (
    "A printed figure holds if the computed one rounds to it. An erratum is a known mistake in the "
    "source. A threshold marked † is ours, where the source has only words."
)


@card.register
def _(result: Worked) -> Card:
    design = result.check.design
    examples = (block for one in result.examples for block in _example(design, one))
    return Card(
        f"Step by step: {result.title}",
        [headline(result.check), *examples, Text(_KEY, "note"), rests_on(result.basis)],
    )


@findings.register
def _(result: Worked) -> Iterator[Finding]:
    figures = [one for one in result.check.claims if one.claim.is_figure and one.shown]
    wrong = [one for one in figures if one.verdict in ("fails", "erratum")]
    if not figures:
        return
    says = f"{result.title}: {len(figures) - len(wrong)} of "
    says += f"{plural(len(figures), 'printed figure')} add up."
    for one in wrong[:1]:
        says += (
            f" “{one.claim.says or one.id}” is printed as {one.stated}, and comes to {one.shown}."
        )
    yield Finding(says)


def _example(design: Design, example: Example) -> list[Block]:
    lines: list[Sequence[Cell | str] | str] = []
    for stage, steps in groupby(example.steps, lambda one: one.stage):
        lines += [stage, *(_step(design, one) for one in steps)]
    if example.sequels:
        lines += [*(["What else the source says"] if lines else []), *map(_sequel, example.sequels)]
    table = Table(_COLUMNS, lines)
    if example.steps and not any(one.verdict for one in example.steps):
        is_wrong = any(one.verdict.verdict in ("fails", "erratum") for one in example.sequels)
        return [Fold(example.title, [table], open=is_wrong)]
    return [Text(example.title, "heading"), table] if example.title else [table]


def _chance(value: Number) -> str:
    """A small term keeps its digits, so that the column adds up."""
    return f"{number(value * 100, 2)}%" if value * 1000 < 1 else percent(value)


def _step(design: Design, one: WorkedStep) -> list[Cell | str]:
    step, verdict = one.step, one.verdict
    written = _chance if isinstance(step, ChanceStep) else number
    value = "" if step.value is None else written(step.value)
    basis = verdict.basis if verdict else design.basis(step.paths)
    return [
        Cell(step.says, detail=_quoted(verdict) if verdict else ""),
        marked(value, basis),
        _source(verdict) if verdict else "",
    ]


def _sequel(one: Sequel) -> list[Cell | str]:
    verdict = one.verdict
    given = listing((f"{name} = {number(value)}" for name, value in one.inputs.items()), 6)
    how = ", where ".join(filter(None, (verdict.claim.value, given)))
    detail = " · ".join(filter(None, (verdict.claim.source, how, verdict.note)))
    says = Cell(verdict.claim.says or verdict.id, detail=detail)
    return [says, marked(verdict.shown, verdict.basis), _source(verdict)]


def _quoted(verdict: Verdict) -> str:
    claim = verdict.claim
    return " · ".join(filter(None, (claim.says or verdict.id, claim.source, verdict.note)))


def _source(verdict: Verdict) -> Cell:
    claim = verdict.claim
    says = verdict.verdict + (f", reprinted from {claim.was}" if claim.was else "")
    mark = "assumed" if claim.threshold == "assumed" else ""
    return Cell(verdict.stated, mark, badge=verdict.verdict if verdict.stated else "", detail=says)
