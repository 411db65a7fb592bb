"""What is told of a report once it is written."""

from balance.apps.report.result import Report
from balance.render.blocks import SIGNS, Card, Text, card


@card.register
def _(report: Report) -> Card:
    found = (
        Text(f"{number}. {one.finding.says}{SIGNS.get(one.finding.mark, '')}")
        for number, one in enumerate(report.findings, 1)
    )
    inputs = Text(f"SHA-256 of the inputs: {report.fingerprint}", "note")
    return Card(f"Wrote {report.file}", [*found, inputs])
