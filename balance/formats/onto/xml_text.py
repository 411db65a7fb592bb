"""Where each element lies in XML text, since writing a parsed tree back would respell the rest."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from balance.formats.onto.original import Span

_QUOTED = r""""[^"]*"|'[^']*'"""
_MARKUP = re.compile(
    rf"<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>|<!(?:{_QUOTED}|[^>\[])*+[>\[]"
    rf"|<(?P<closes>/?)(?P<name>[^\s/>]+)(?:{_QUOTED}|[^>])*+>",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(rf"([^\s=]+)\s*=\s*({_QUOTED})")


@dataclass(slots=True)
class Element:
    """`opening` is its first tag, and `closing` its last, which is empty for one like <a/>."""

    prefix: str
    name: str
    opening: str
    start: int
    closing: Span = (0, 0)
    children: list["Element"] = field(default_factory=list)

    @property
    def inside(self) -> Span:
        return self.start + len(self.opening), self.closing[0]

    @property
    def is_empty_tag(self) -> bool:
        return self.opening.endswith("/>")

    def all(self, name: str) -> Iterator["Element"]:
        return (child for child in self.children if child.name == name)

    def span_of(self, attribute: str) -> Span | None:
        """Where an attribute's value is, between its quotes."""
        for found in _ATTRIBUTE.finditer(self.opening):
            if found[1] == attribute:
                return self.start + found.start(2) + 1, self.start + found.end(2) - 1
        return None

    def get(self, attribute: str) -> str:
        """The value as it is spelt, entities and all."""
        span = self.span_of(attribute)
        return self.opening[span[0] - self.start : span[1] - self.start] if span else ""


def root_of(text: str) -> Element:
    """For text that a parser has already accepted."""
    open_elements = [Element("", "", "", 0)]
    for found in (found for found in _MARKUP.finditer(text) if found["name"]):
        if found["closes"]:
            open_elements.pop().closing = found.span()
            continue
        prefix, colon, name = found["name"].rpartition(":")
        element = Element(prefix + colon, name, found[0], found.start(), (found.end(), found.end()))
        open_elements[-1].children.append(element)
        if not element.is_empty_tag:
            open_elements.append(element)
    return open_elements[0].children[0]
