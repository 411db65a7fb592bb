"""Putting a change to one value into the designer's words."""

from balance.analysis.retune.moves import Value
from balance.design.design import Design


def stat_label(design: Design, field: str) -> str:
    stat = design.stats.get(field)
    return stat.label if stat else field


def path_label(design: Design, path: str) -> str:
    if path in design.rule_paths:
        return path
    unit, _, field = path.partition(".")
    name = design.name(unit)
    owner = f"{name}'" if name.endswith("s") else f"{name}'s"
    return f"{owner} {stat_label(design, field)}"


def shown(design: Design, path: str, value: Value) -> str:
    """A value as its column has it."""
    stat = None if path in design.rule_paths else design.stats.get(path.partition(".")[2])
    return f"{100 * value:.10g}%" if stat and stat.percent else f"{value:.12g}"


def single_sentence(design: Design, path: str, before: Value, after: Value) -> str:
    old, new = shown(design, path, before), shown(design, path, after)
    return (
        f"{'Raise' if after > before else 'Lower'} {path_label(design, path)} from {old} to {new}."
    )
