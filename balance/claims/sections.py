"""A claim about a section that the rules leave out is unchecked, not misspelt."""

from typing import Any

from balance.claims.book import KINDS, Subject
from balance.design.design import Design
from balance.design.errors import BadInput, Lacking

# The keys of a subject's table that name entries of a section.
_NAMING = {"when": "conditions", "preset": "presets", "traits": "traits"}
# The quantities that would come to a silent zero without a section.
_READING = {("strike", "yard_lost"): "strikeEffects", ("strike", "drops_industry"): "strikeEffects"}


def lacks_section(design: Design, name: str) -> bool:
    """Whether `name` is a section that rules may have, and these do not."""
    return name in design.schema.rules.model_fields and not (
        design.tables(name) or any(path.partition(".")[0] == name for path in design.rule_paths)
    )


def need_section(design: Design, name: str) -> None:
    if lacks_section(design, name):
        raise Lacking(f"This game's rules lack [{name}].")


def prepared(design: Design, subject: Subject, quantity: str = "") -> Any:
    if section := _READING.get((subject.kind, quantity)):
        need_section(design, section)
    try:
        return KINDS[subject.kind].prepare(design, subject.table)
    except BadInput as error:
        for fault in error.faults:
            need_section(design, _NAMING.get(fault.place.partition(",")[0], ""))
        raise
