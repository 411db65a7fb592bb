"""A strategic question: each experiment's conclusion, and its figures by map and by change."""

from collections.abc import Iterator

from balance.design.names import title_of
from balance.design.numbers import plural
from balance.mechanics.campaign import GENERATORS
from balance.mechanics.campaign.cards.figures import MODEL_NOTE, metric_cell, metric_text
from balance.mechanics.campaign.conclusions import ALL, LEAST_GAMES, ExperimentResult, Setting
from balance.mechanics.campaign.study import Study
from balance.render.blocks import Block, Card, Cell, Finding, Fold, Table, Text, card, findings
from balance.render.common import rests_on


@card.register
def _(study: Study) -> Card:
    key = (
        f"{plural(study.games, 'game')} for each change on each kind of map. ! marks a figure "
        "whose interval is clear of even, which one in twenty will be by luck."
    )
    blocks = [block for result in study.results for block in _experiment(result, study.games)]
    return Card(study.question, [*blocks, Text(key, "note"), MODEL_NOTE, rests_on(study.basis)])


@findings.register
def _(study: Study) -> Iterator[Finding]:
    for result in study.results:
        says = f"{study.question} In a small model: {result.conclusion} {_overall(result)}"
        yield Finding(says, size=0.7 if result.survives else 0.3, mark=study.basis.mark)


def _overall(result: ExperimentResult) -> str:
    experiment, overall = result.experiment, result.cells[ALL, ALL]
    if overall is None:
        return f"{experiment.measures}: no game measured it."
    figure = metric_text(overall, change=experiment.is_difference)
    if len(experiment.metrics) > 1:
        unit = result.metric.removeprefix("damage.")
        figure = f"{experiment.tournament.design.name(unit)}, {figure}"
    if result.compared:
        figure += ", which is " + " against ".join(metric_cell(m).text for m in result.compared)
    return f"{experiment.measures}: {figure}, in {plural(overall.games, 'game')}."


def _experiment(result: ExperimentResult, games: int) -> Iterator[Block]:
    def figure(cell: Setting) -> Cell:
        shown = metric_cell(result.cells[cell], change=result.experiment.is_difference)
        return Cell(shown.text + (" !" if result.side(cell) else ""), detail=shown.detail)

    lines = [
        [
            Cell("all of these" if change == ALL else change),
            *(figure((change, kind)) for kind in (*GENERATORS, ALL)),
        ]
        for change in dict.fromkeys(change for change, _ in result.cells)
    ]
    columns = ["With", *(f">{title_of(kind)}" for kind in GENERATORS), ">Both"]
    yield Text(result.conclusion, "good" if result.survives else "assumed")
    yield Text(_overall(result))
    title = "By kind of map and by change to our guesses"
    yield Fold(title, [Table(columns, lines)], open=games >= LEAST_GAMES)
