"""The `[conditions.NAME]` tables of the systems that have them."""

from balance.combat.outcome import Stage, Step
from balance.design.design import Design


def conditions(design: Design) -> dict[str, str]:
    return {name: design.values[f"conditions.{name}.says"] for name in design.tables("conditions")}


def condition_effects(design: Design, title: str, *keys: str) -> tuple[Stage, ...]:
    """Each condition with its values for some keys."""
    steps = []
    for name, says in conditions(design).items():
        paths = {key: path for key in keys if (path := f"conditions.{name}.{key}") in design}
        values = "".join(f"; {key} {design.values[path]}" for key, path in paths.items())
        steps.append(Step(f"{name}: {says}{values}", None, tuple(paths.values())))
    return (Stage(title, tuple(steps)),)
