"""A map maker's own XML, with the tag that each stat and price came from."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from balance.design.validation import Schema
from balance.formats.onto.baseline import held
from balance.formats.onto.original import Place, Span, spliced
from balance.formats.onto.xml_text import Element, root_of
from balance.formats.triplea import options
from balance.formats.triplea.chart import Chart
from balance.formats.triplea.document import Tag, map_text, read_document, respelt
from balance.formats.triplea.production import PUS, Production
from balance.formats.triplea.reading import Map, read_map
from balance.formats.triplea.remarks import Remarks
from balance.store.text import Decoded

_OPTIONS = {stat: option for option, stat in options.NUMBERS.items()}
_NUMBER = re.compile(r"\s*[-+]?\d+\s*")


class _Slot(NamedTuple):
    """An attribute of some tags; or with `adds`, an attachment that needs that option."""

    tags: tuple[Tag, ...]
    attribute: str = ""
    adds: str = ""


@dataclass(frozen=True)
class OriginalMap:
    data: bytes
    map: Map
    values: Mapping[str, Any]

    @classmethod
    def read(cls, data: bytes, player: str | None, schema: Schema) -> "OriginalMap":
        read = read_map(data, player or None, schema)
        values = {
            f"{unit}.{field}": held(value)
            for unit, one in read.units.items()
            for field, value in {**schema.defaults, **one.fields}.items()
            # These are our remarks on the unit, and no part of the map.
            if field != "unmodelled"
        }
        return cls(data, read, values)

    @cached_property
    def _chart(self) -> Chart:
        return Chart.of(read_document(self.data, lambda _: None), Remarks())

    @cached_property
    def _production(self) -> Production:
        return Production(self._chart)

    @cached_property
    def _names(self) -> dict[str, str]:
        """The map's own name for each unit, by id."""
        return dict(zip(self.map.units, self._chart.units, strict=True))

    def place(self, path: str) -> Place | str:
        if isinstance(slot := self._slot(path), str):
            return slot
        first = slot.tags[0]
        name = f"line {first.line}, as a new option" if slot.adds else f"line {first.line}"
        return Place(name, (id(first), slot.adds))

    def _slot(self, path: str) -> _Slot | str:
        unit, _, stat = path.partition(".")
        name = self._names[unit]
        if path in self.map.improved:
            return "a technology that its owner starts with adds to it"
        if stat in _OPTIONS:
            return self._option(name, _OPTIONS[stat])
        if stat not in ("cost", "batch"):
            return "only a unit's numbers and price are written to a map"
        if self._has_tuv(name):
            return self._option(name, "tuv") if stat == "cost" else "its price is its tuv option"
        rules = self._rules_in_force(unit)
        if not rules:
            return "no one rule of the map gives its price"
        child, key, what = ("cost", "resource", PUS)
        if stat == "batch":
            child, key, what = "result", "resourceOrUnit", name
        found = [[tag for tag in rule.all(child) if tag.get(key).strip() == what] for rule in rules]
        if not all(found):
            return f"its rule, on line {rules[0].line}, asks for no {PUS}"
        return _Slot(tuple(tags[-1] for tags in found), "quantity")

    def _attachment(self, name: str) -> Tag | None:
        """The tag of the unit's attachment that counts, which a foreach may share."""
        lines = [one.line for one in self._chart.each("unit") if one.to == name]
        tags = [
            tag
            for tag in self._chart.game.all("attachmentList", "attachment")
            if tag.line in lines
            and respelt(tag.get("javaClass")).strip().endswith("UnitAttachment")
        ]
        own = [tag for tag in tags if name in (tag.get("attachTo"), tag.get("attatchTo"))]
        return next(reversed(own or tags), None)

    def _has_tuv(self, name: str) -> bool:
        attachments = (one for one in self._chart.each("unit") if one.to == name)
        given = [option for one in attachments for option in one.every("tuv")]
        return bool(given) and given[-1].whole() >= 0

    def _option(self, name: str, option: str) -> _Slot | str:
        if not (attachment := self._attachment(name)):
            return "the unit has no unitAttachment"
        names = (option, "isTwoHit") if option == "hitPoints" else (option,)
        given = [tag for tag in attachment.all("option") if _option_name(tag) in names]
        if not given or _option_name(given[-1]) != option:
            return _Slot((attachment,), adds=option)
        if re.search("[@$]", given[-1].get("value")):
            return f"it comes from a variable or a foreach, on line {given[-1].line}"
        return _Slot((given[-1],), "value")

    def _rules_for(self, name: str) -> list[Tag]:
        rules = self._production.rules
        tags = self._chart.game.all("production", "productionRule")
        return [tag for tag in tags if (rule := rules.get(tag.get("name"))) and name in rule.units]

    def _rules_in_force(self, unit: str) -> list[Tag]:
        """The player's rule; or if they cannot buy the unit, all its rules if they agree."""
        name, line = self._names[unit], self.map.units[unit].lines.get("cost")
        every, rules = self._rules_for(name), self._production.rules
        own = [rule for rule in self._production.frontier(self.map.player) if name in rule.units]
        if not own:
            return every if line else []
        counted = next(rule for rule in reversed(own) if rule.line == line)
        return [tag for tag in every if rules[tag.get("name")] is counted]

    def rewritten(self, changes: Mapping[str, Any]) -> bytes:
        file = map_text(self.data)
        elements = dict(_paired(self._chart.game, root_of(file.text)))
        pieces: dict[Span, str] = {}
        added: dict[Span, dict[str, str]] = {}
        for path, new in changes.items():
            slot = self._slot(path)
            assert isinstance(slot, _Slot)
            for tag in slot.tags:
                element = elements[id(tag)]
                if slot.adds:
                    span, text = _new_option(file, element, slot.adds, new)
                    added.setdefault(span, {})[slot.adds] = text
                elif span_of_value := element.span_of(slot.attribute):
                    pieces[span_of_value] = str(new)
        pieces |= {span: "".join(texts.values()) for span, texts in added.items()}
        return file.encode(spliced(file.text, pieces))

    def notes(self, changes: Mapping[str, Any]) -> list[str]:
        notes = []
        for unit in (path.removesuffix(".cost") for path in changes if path.endswith(".cost")):
            name = self._names[unit]
            written = [] if self._has_tuv(name) else self._rules_in_force(unit)
            left = (tag for tag in self._rules_for(name) if not any(tag is one for one in written))
            others = ", ".join(f"{tag.get('name')} (line {tag.line})" for tag in left)
            if others and written:
                notes.append(f"Other rules also sell {name}, and keep their prices: {others}.")
            elif others:
                notes.append(f"The price of {name} is its tuv. Players still pay by {others}.")
        return notes


def _option_name(tag: Tag) -> str:
    name = tag.get("name").strip()
    return name[:1].lower() + name[1:]


def _paired(tag: Tag, element: Element) -> Iterator[tuple[int, Element]]:
    """Where each parsed tag lies in the text, by the tag's identity."""
    yield id(tag), element
    for child, its in zip(tag.children, element.children, strict=True):
        yield from _paired(child, its)


def _new_option(file: Decoded, attachment: Element, name: str, value: int) -> tuple[Span, str]:
    """An option to go last, where it overrules any other, indented as the one before it is."""
    option = f'<option name="{name}" value="{value}"/>'
    if attachment.is_empty_tag:
        end = attachment.closing[0]
        return (end - len("/>"), end), f">{option}</{attachment.name}>"
    last = attachment.children[-1].start if attachment.children else attachment.inside[1]
    indent = re.search(r"(\r\n|\r|\n)?[ \t]*\Z", file.text[max(0, last - 200) : last])
    end = attachment.inside[0] + len(file.text[slice(*attachment.inside)].rstrip())
    return (end, end), (indent[0] if indent else "") + option
