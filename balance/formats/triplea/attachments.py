"""A map's attachments, with variables spliced in and each foreach written out."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import NamedTuple

from balance.design.errors import quote, suggest
from balance.formats.triplea.document import Tag, fault, respelt, truth, whole

MOST_PIECES = 500_000
MOST_LETTERS = 30_000_000

KINDS = {
    "UnitAttachment": "unit",
    "UnitSupportAttachment": "support",
    "TerritoryEffectAttachment": "terrain",
    "TriggerAttachment": "trigger",
    "TechAttachment": "tech",
    "TechAbilityAttachment": "techAbility",
    "RulesAttachment": "rules",
    "PlayerAttachment": "player",
}
# Territories, canals and politics never reach a battle.
_IDLE = re.compile("(Territory|Canal|RelationshipType|PoliticalAction|UserAction)Attachment")


class Option(NamedTuple):
    """`value` has its count in front, as TripleA reads it."""

    name: str
    value: str
    line: int

    @property
    def parts(self) -> list[str]:
        return [part for part in self.value.split(":") if part]

    def whole(self, text: str | None = None) -> int:
        return whole(self.value if text is None else text, self.line, self.name)

    def truth(self) -> bool:
        return truth(self.value, self.line, self.name)


@dataclass(frozen=True)
class Attachment:
    """`kind` is a value of KINDS, or the name of a class that TripleA does not have."""

    kind: str
    name: str
    to: str
    line: int
    options: tuple[Option, ...]

    def every(self, name: str) -> list[Option]:
        return [option for option in self.options if option.name == name]

    def names(self, option: str) -> list[str]:
        return [part for one in self.every(option) for part in one.parts]

    @property
    def players(self) -> list[str]:
        """Those on whom a trigger acts."""
        return self.names("players") or [self.to]


class _Expander:
    def __init__(self) -> None:
        self.variables: dict[str, list[str]] = {}
        self.joined: dict[str, str] = {}
        self.pieces = self.letters = 0

    def spend(self, line: int, pieces: int, letters: int = 0) -> None:
        """Called before anything is built, so that a small file cannot fill the memory."""
        self.pieces, self.letters = self.pieces + pieces, self.letters + letters
        if self.pieces > MOST_PIECES or self.letters > MOST_LETTERS:
            cause = (
                f"its variables and foreach grow past {MOST_PIECES:,} entries "
                f"or {MOST_LETTERS // 10**6} MB"
            )
            raise fault(line, cause, "Shorten the lists that it repeats over.")

    def define(self, variable: Tag) -> None:
        elements: list[str] = []
        for element in variable.all("element"):
            name = element.get("name")
            self.spend(element.line, len(self.variables.get(name, "-")))
            self.spend(element.line, 0, len(self.joined.get(name, name)))
            elements += self.variables.get(name, [name])
        key = f"${variable.need('name')}$"
        self.variables[key], self.joined[key] = elements, ":".join(elements)

    def walks(self, tag: Tag) -> Iterator[dict[str, str]]:
        """The current elements, by their @name@, for each repeat of an attachment."""
        groups = tag.get("foreach").split("^") if tag.get("foreach").strip() else []
        if len(groups) > 2:
            raise fault(tag.line, "its foreach has more than one ^", "Split the attachment.")
        walks = [self._in_step(group, tag.line) for group in groups]
        width = 1 + len(tag.children) + tag.get("foreach").count(":")
        self.spend(tag.line, prod(map(len, walks)) * width)
        for steps in product(*walks):
            yield {name: element for step in steps for name, element in step.items()}

    def _in_step(self, group: str, line: int) -> list[dict[str, str]]:
        lists = {}
        for name in map(str.strip, group.split(":")):
            if name not in self.variables:
                raise fault(line, f"no variable {quote(name)}", suggest(name, self.variables))
            lists[f"@{name[1:-1]}@"] = self.variables[name]
        length = len(next(iter(lists.values())))
        # TripleA walks the first list, so a longer one after it does no harm.
        if any(len(one) < length for one in lists.values()):
            cause = f"the lists of its foreach, {quote(group)}, differ in length"
            raise fault(line, cause, 'Pad the shorter with <element name=""/>.')
        self.spend(line, length * len(lists))
        return [dict(zip(lists, step, strict=True)) for step in zip(*lists.values(), strict=False)]

    def filled(self, text: str, line: int, *tables: Mapping[str, str]) -> str:
        self.spend(line, 0, len(text))
        for table in tables:
            if table and (mark := next(iter(table))[0]) in text:
                text = self._replaced(text, mark, table, line)
        return text

    def _replaced(self, text: str, mark: str, table: Mapping[str, str], line: int) -> str:
        done, (first, *pieces) = [], text.split(mark)
        rest = iter(enumerate(pieces, 1))
        for number, piece in rest:
            if number < len(pieces) and (key := f"{mark}{piece}{mark}") in table:
                self.spend(line, 0, len(table[key]))
                done += [table[key], next(rest)[1]]
            else:
                done.append(mark + piece)
        return first + "".join(done)

    def options(self, tag: Tag, current: Mapping[str, str]) -> Iterator[Option]:
        empty = [name for name, element in current.items() if not element]
        for option in tag.all("option"):
            name, count = respelt(option.need("name").strip()), option.get("count")
            value = f"{count}:{option.get('value')}" if count else option.get("value")
            if not any(mention in value for mention in empty):
                value = self.filled(value, option.line, current, self.joined)
                yield Option(name[0].lower() + name[1:], value, option.line)


def read_attachments(game: Tag) -> list[Attachment]:
    expander, found = _Expander(), []
    for variable in game.all("variableList", "variable"):
        expander.define(variable)
    for tag in game.all("attachmentList", "attachment"):
        java = respelt(tag.need("javaClass")).strip().rpartition(".")[2]
        if _IDLE.fullmatch(java):
            continue
        target = tag.get("attatchTo") or tag.need("attachTo")
        for current in expander.walks(tag):
            name, to = (expander.filled(t, tag.line, current) for t in (tag.need("name"), target))
            options = tuple(expander.options(tag, current))
            if to:
                found.append(
                    Attachment(KINDS.get(java, java), respelt(name), to, tag.line, options)
                )
    return found
