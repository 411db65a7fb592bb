"""The claim vocabulary as a reference page, generated from the tables that define it."""

from collections.abc import Mapping

from balance.claims.words import words_of
from balance.combat.system import Quantity
from balance.design.arithmetic import FUNCTIONS
from balance.design.design import Design

_INTRODUCTION = """\
# Claim vocabulary

The names that a [claim](claims.md)'s formula can use. `balance vocabulary` prints this page.

Any path is a name, such as `infantry.def` or `combat.low`. So are `true`, `false` and `null`, a
unit's id, and `units`, the list of all ids: `max(u.hits for u in units if u.domain == "sea")`."""


def reference(design: Design) -> str:
    """The words that every game has, and then those of each combat system."""
    parts, features = [_INTRODUCTION], design.schema.features
    shared_words = words_of(features)
    for name, kind in shared_words.kinds.items():
        keys = ", ".join(
            f"`{field.alias or key}`" for key, field in kind.model.model_fields.items()
        )
        parts.append(f"## Of {kind.says}\n\nA `[{name}.NAME]` table has the keys {keys}.")
        own = design.system.figures if name == "fight" else {}
        shared = {word: one for word, one in kind.quantities(design).items() if word not in own}
        parts.append(_table(("NAME.", shared)))
    parts += ["## Of a unit", _table(("UNIT.", shared_words.of_a_unit))]
    for section, one in shared_words.of_an_entry.items():
        parts += [f"## Of {one.says}", _table((f"{section}.{one.entry}.", one.quantities))]
    arithmetic = [f"| `{name}(x)` | {says} |" for name, says in FUNCTIONS.items()]
    parts += ["## Functions", "\n".join([_table(("", shared_words.functions)), *arithmetic])]
    for name in features.system_names:
        system = features.system(name)
        words = ("FIGHT.", system.figures), ("UNIT.", system.unit_words), ("", system.functions)
        if any(own for _, own in words):
            parts += [f"## Only in the `{name}` system", _table(*words)]
    return "\n\n".join(parts)


def _table(*groups: tuple[str, Mapping[str, Quantity]]) -> str:
    """Each group is a prefix and the words that take it."""
    lines = ["| Name | Meaning |", "|---|---|"]
    for prefix, quantities in groups:
        for word, quantity in quantities.items():
            arguments = f"({', '.join(quantity.arguments)})" if quantity.arguments else ""
            lines.append(f"| `{prefix}{word}{arguments}` | {quantity.says} |")
    return "\n".join(lines)
