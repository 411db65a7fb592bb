"""The comments in a TOML file, each by the key that it explains, so that a rewrite keeps them."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from pygments.lexers.configs import TOMLLexer
from pygments.token import Comment, Punctuation, String, Whitespace

from balance.design.schema import flatten

TOP = ""
_QUOTES = ('"', "'", '"""', "'''")


@dataclass
class Comments:
    """Comments `above` and `beside` each dotted key or table. `TOP` stands for the whole file."""

    above: dict[str, list[str]] = field(default_factory=dict)
    beside: dict[str, list[str]] = field(default_factory=dict)

    def read(self, text: str) -> None:
        """Add a file's comments, except those already here.

        >>> found = Comments()
        >>> found.read('# Tough\\n[scout]\\nname = "#1"  # for now')
        >>> found.above["scout"], found.beside["scout.name"]
        (['# Tough'], ['# for now'])
        """
        table, waiting = "", list[str]()
        for code, remarks in _statements(text):
            if not code:
                waiting += remarks
                continue
            if code[0].startswith("["):
                key = table = _dotted("".join(code).strip("[] \t"))
            else:
                name = _dotted("".join(code[: code.index("=")]) if "=" in code else "")
                key = name and ".".join(filter(None, (table, name)))
            _add(self.above, TOP if key == "format" else key, waiting + remarks[:-1])
            _add(self.beside, key, remarks[-1:])
            waiting = []
        _add(self.above, TOP, waiting)

    def take(self, key: str) -> tuple[list[str], list[str]]:
        """Remove and return the comments above and beside a key."""
        return self.above.pop(key.casefold(), []), self.beside.pop(key.casefold(), [])

    def around(self, statement: str, key: Sequence[str], ours: str = "") -> list[str]:
        """A statement's lines, with the comments taken for its key and then `ours`."""
        above, beside = self.take(".".join(key))
        # A second comment on the line would be read back as part of the first.
        beside = list(dict.fromkeys(beside))
        above += [remark for remark in beside[:-1] if remark not in above]
        return [*above, "  ".join(filter(None, (statement, *beside[-1:], ours and f"# {ours}")))]

    def rest(self) -> list[str]:
        """The comments not yet taken, each naming the key that it was about."""
        return [
            f"# ({key}) {remark.removeprefix('#').strip()}" if key else remark
            for key in self.above | self.beside
            for remark in (*self.above.get(key, ()), *self.beside.get(key, ()))
        ]


def _add(found: dict[str, list[str]], key: str, remarks: list[str]) -> None:
    known = found.setdefault(key.casefold(), [])
    known += [remark for remark in remarks if remark not in known]


def _statements(text: str) -> Iterator[tuple[list[str], list[str]]]:
    """Each statement's tokens and comments. A list may run over several lines.

    It takes a lexer, not a parser, for a file with a typo in it to give up its comments.
    """
    code, remarks, depth = list[str](), list[str](), 0
    for kind, token in _tokens(text):
        if kind in Whitespace and "\n" in token and depth <= 0:
            yield code, remarks
            code, remarks, depth = [], [], 0
        elif kind in Comment:
            remarks.append(re.sub(r"[\x00-\x08\x0a-\x1f\x7f]", " ", token).rstrip())
        elif kind not in Whitespace:
            code.append(token)
            if kind in Punctuation and token in ("[", "{"):
                depth += 1
            elif kind in Punctuation and token in ("]", "}"):
                depth -= 1
    yield code, remarks


def _tokens(text: str) -> Iterator[tuple[Any, str]]:
    """The lexer's tokens, except that a quote left open ends with its line."""
    while text:
        rest, quote = "", ""
        for position, kind, token in TOMLLexer().get_tokens_unprocessed(text):
            if quote in ('"', "'") and "\n" in token:
                rest = text[position + token.index("\n") + 1 :]
                yield Whitespace, "\n"
                break
            if kind in String and not quote and token in _QUOTES:
                quote = token
            elif kind in String and token == quote:
                quote = ""
            yield kind, token
        text = rest


def _dotted(key: str) -> str:
    try:
        return next(iter(flatten(tomllib.loads(f"{key} = 0"))), TOP)
    except (ValueError, RecursionError):
        return TOP
