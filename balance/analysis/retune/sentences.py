"""Putting a move into the designer's words."""

from balance.analysis.retune.moves import Value
from balance.design.design import Design


def stat_label(design: Design, field: str) -> str:
    stat = design.stats.get(field)
    return stat.label if stat else field


def single_sentence(design: Design, path: str, before: Value, after: Value) -> str:
    verb = "Raise" if after > before else "Lower"
    unit, _, field = path.partition(".")
    what = (
        path if path in design.rule_paths else f"{design.name(unit)}'s {stat_label(design, field)}"
    )
    return f"{verb} {what} from {before} to {after}."
