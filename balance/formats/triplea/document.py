"""A map's XML as a tree that knows its line numbers. Nothing is fetched or expanded."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pyexpat import ErrorString
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from balance.design.errors import BadInput, bad_input, quote
from balance.store.text import Decoded, decoded

MOST_DEPTH = 200
MOST_TAGS = 1_000_000

_DECLARED = re.compile(rb"""\s*<\?xml[^>]{0,100}?encoding\s*=\s*["']([\w.:-]{1,40})["']""")
_DECLARATION = re.compile(r"\A\s*<\?xml\s[^>]*>")


@dataclass(slots=True)
class Tag:
    """`name` is in lower case, with the old "attatch" spelt as it is today."""

    name: str
    attributes: dict[str, str]
    line: int
    children: list["Tag"] = field(default_factory=list)
    text: str = ""

    def all(self, *path: str) -> Iterator["Tag"]:
        """The tags down a path of names, in file order."""
        for child in self.children:
            if child.name == path[0].lower():
                yield from child.all(*path[1:]) if path[1:] else (child,)

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "")

    def need(self, attribute: str) -> str:
        if not self.get(attribute).strip():
            raise fault(self.line, f"<{self.name}> has no {attribute}", "Add it.")
        return self.attributes[attribute]


def fault(line: int, cause: str, suggestion: str) -> BadInput:
    return bad_input(f"line {line}", cause, suggestion)


def respelt(name: str) -> str:
    """
    >>> respelt("unitAttatchment"), respelt("attatchTo")
    ('unitAttachment', 'attachTo')
    """
    return name.replace("ttatch", "ttach")


def whole(text: str, line: int, what: str) -> int:
    if not re.fullmatch(r"[-+]?[0-9]{1,30}", text.strip()):
        raise fault(line, f"{what} is {quote(text)}, not a whole number", "Write digits only.")
    return int(text)


def truth(text: str, line: int, what: str) -> bool:
    if text.strip().lower() not in ("true", "false"):
        raise fault(line, f"{what} is {quote(text)}", "Write true or false.")
    return text.strip().lower() == "true"


class _Builder:
    def __init__(self) -> None:
        self.parser = DefusedXMLParser(target=self, forbid_dtd=False)
        self.expat = self.parser.parser
        # A default in the DOCTYPE could copy a long text into every tag.
        self.expat.specified_attributes = True
        self.open, self.count = [Tag("", {}, 0)], 0
        self.texts: list[str] = []

    def start(self, name: str, attributes: dict[str, str]) -> None:
        line = self.expat.CurrentLineNumber
        self.count += 1
        if len(self.open) > MOST_DEPTH:
            raise fault(line, f"its tags nest over {MOST_DEPTH} deep", "Look for unclosed tags.")
        if self.count > MOST_TAGS:
            raise fault(line, f"it has over {MOST_TAGS:,} tags", "Remove the territories.")
        tag = Tag(respelt(name.rpartition("}")[2].lower()), attributes, line)
        self.open[-1].children.append(tag)
        self.open.append(tag)
        self.texts.clear()

    def data(self, text: str) -> None:
        self.texts.append(text)

    def end(self, name: str) -> None:
        self.open.pop().text = "".join(self.texts).strip()
        self.texts.clear()

    def close(self) -> Tag:
        return self.open[0].children[0]


def read_document(data: bytes, warn: Callable[[str], None]) -> Tag:
    """The <game> tag."""
    file = map_text(data)
    if file.encoding == "cp1252" and b"1252" not in data[:100]:
        warn("It is not UTF-8, so was read as Windows-1252. If names look wrong, save it as UTF-8")
    text = file.text.lstrip("\ufeff").rstrip("\x1a")
    if not text.strip():
        raise bad_input("", "it is empty", "Check that it is the right file.")
    # Its encoding has been dealt with, and editors leave blank lines above it.
    text = _DECLARATION.sub(lambda found: re.sub(r"[^\r\n]", " ", found[0]), text)
    # As standalone, an entity that only the unread DTD could explain is a fault, and not a blank.
    text = f'<?xml version="1.0" standalone="yes"?>{text}'
    builder = _Builder()
    try:
        builder.parser.feed(re.sub(r"\r\r\n", "\n", text).encode(errors="replace"))
        root: Tag = builder.parser.close()
    except DefusedXmlException:
        hint = "Write its text in place, or use a <variableList>."
        raise fault(builder.expat.CurrentLineNumber, "it declares an entity", hint) from None
    except ParseError as error:
        hint = "Look for an unclosed tag or quote there, and write & as &amp;."
        raise fault(error.position[0], f"not valid XML: {ErrorString(error.code)}", hint) from None
    if root.name != "game":
        cause = f"it starts with <{root.name[:80]}>, so it is not a TripleA game"
        raise fault(root.line, cause, "Use the XML file in the map's games folder.")
    return root


def map_text(data: bytes) -> Decoded:
    # A byte order mark keeps this from matching, and so outranks the declaration.
    declared = _DECLARED.match(data[:1000])
    name = declared[1].decode() if declared else ""
    # A declaration that could be read a byte at a time is not in UTF-16, whatever it says.
    return decoded(data, "", "" if name.lower().startswith("utf") else name)
