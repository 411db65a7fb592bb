"""A question about a section that the rules leave out has no answer, and is not misspelt."""

from balance.design.design import Design
from balance.design.errors import Lacking


def lacks_section(design: Design, name: str) -> bool:
    """Whether `name` is a section that rules may have, and these do not."""
    return name in design.schema.rules.model_fields and not (
        design.tables(name) or any(path.partition(".")[0] == name for path in design.rule_paths)
    )


def need_section(design: Design, name: str) -> None:
    if lacks_section(design, name):
        raise Lacking(f"This game's rules lack [{name}].")


def need(design: Design, path: str, what: str) -> None:
    """Refuse a question about a section that the game leaves out."""
    if path not in design:
        raise Lacking(f"This game has no {what}: its rules lack [{path.partition('.')[0]}].")


def need_stat(design: Design, stat: str, what: str) -> None:
    if stat not in design.schema.fields:
        raise Lacking(f"This game has no {what}: its units have no {stat}.")
