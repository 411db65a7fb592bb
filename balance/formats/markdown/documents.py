"""Figures in a Markdown document that are tagged with their claim."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path

from balance.claims.book import Book
from balance.claims.check import vet_subjects
from balance.claims.claim import read_figure
from balance.claims.reprint import like
from balance.claims.verdict import Verdict, judge
from balance.design.design import Design
from balance.design.errors import Faults, bad_input, unknown
from balance.formats.markdown.printed import Printed, PrintedFigures
from balance.store.text import decoded, display, read_bytes, write_all

_OPENING = re.compile(r"<!--\s*claim\b", re.IGNORECASE)
_TAG = re.compile(r"<!--\s*claim\b\s*:?\s*([^\s>]{1,200}?)(?:\s[^>]{0,200}?)?-->", re.IGNORECASE)
_FIGURE = re.compile(
    r"(?P<edge>(?<![\w\"'/-])[<>]|&[lg]t;)?(?<![\d.,])"
    r"(?P<figure>(?:(?<![\w%)])[-−])?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:[ \u00a0\u202f]?%)?)"
    r"(?:[*_`\s]|</\w+>)*\Z"
)
_EXAMPLE = "Write the whole figure and then its tag: 7.7%<!-- claim: assault-odds -->."
_LINE_END = re.compile(r"\r\n|\r|\n")
_CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)")


def check_documents(
    design: Design, book: Book, files: Sequence[Path], *, fix: bool
) -> PrintedFigures:
    """Compare each tagged figure with its claim's value, to the document's own digits."""
    vet_subjects(design, book)
    faults, figures, fixed = Faults(), [], {}
    for file in dict.fromkeys(files):
        with faults.at():
            document = decoded(read_bytes(file), display(file))
            found = list(_figures(design, book, display(file), document.text, faults))
            figures += [printed for printed, _ in found]
            if (text := _reprinted(document.text, found)) != document.text:
                fixed[file] = document.encode(text)
    faults.raise_any()
    if fix:
        write_all(fixed)
    return PrintedFigures(tuple(map(display, files)), tuple(figures), fix)


def _reprinted(text: str, found: list[tuple[Printed, range]]) -> str:
    pieces, done = [], 0
    for printed, span in found:
        if printed.stale and printed.now is not None:
            pieces += [text[done : span.start], printed.now]
            done = span.stop
    return "".join([*pieces, text[done:]])


def _prose(text: str) -> Iterator[tuple[int, int, str]]:
    """Each line outside a code block, with its number and its offset."""
    from markdown_it import MarkdownIt

    tokens = MarkdownIt("commonmark").disable("inline").parse(text.lstrip("\ufeff"))
    code = {n for t in tokens if t.type in ("fence", "code_block") and t.map for n in range(*t.map)}
    starts = [0, *(end.end() for end in _LINE_END.finditer(text))]
    for index, (start, stop) in enumerate(zip(starts, [*starts[1:], len(text)], strict=True)):
        if index not in code:
            yield index + 1, start, text[start:stop]


def _figures(
    design: Design, book: Book, name: str, text: str, faults: Faults
) -> Iterator[tuple[Printed, range]]:
    verdicts: dict[str, Verdict] = {}
    for number, offset, line in _prose(text):
        # A formatter may have wrapped a tag onto the next line.
        ahead = text[offset : offset + len(line) + 40] if "<!--" in line else ""
        tags = [tag for tag in _OPENING.finditer(ahead) if tag.start() < len(line)]
        examples = [range(*span.span()) for span in _CODE_SPAN.finditer(line)] if tags else []
        for opening in (tag for tag in tags if not any(tag.start() in span for span in examples)):
            with faults.at(f"{name}, line {number}"):
                if not (tag := _TAG.match(text, offset + opening.start())):
                    raise bad_input("", "a claim's tag is malformed", _EXAMPLE)
                if tag[1] not in book.claims:
                    raise unknown("claim", tag[1], book.claims)
                found = _FIGURE.search(line, max(0, opening.start() - 120), opening.start())
                if not found:
                    raise bad_input("", f"the tag for {tag[1]} follows no figure", _EXAMPLE)
                if tag[1] not in verdicts:
                    verdicts[tag[1]] = judge(design, book, tag[1])
                verdict = verdicts[tag[1]]
                if verdict.in_percent and re.fullmatch(r"(?!0|1$|1\.0*$)[\d.,]+", found["figure"]):
                    cause = f"{tag[1]} is a percentage, and {found['figure']} has no % sign"
                    raise bad_input("", cause, _EXAMPLE)
                # A > at the start of a line opens a quotation; it does not mean "more than".
                edge = found["edge"] if line[: found.start()].strip(" >") else None
                start = found.start() if edge else found.start("figure")
                was = line[start : found.end("figure")]
                now = _now(found["figure"], edge, verdict.computed, was)
                span = range(offset + start, offset + found.end("figure"))
                yield Printed(name, number, verdict, was, now), span


def _now(figure: str, edge: str | None, value: object, was: str) -> str | None:
    """What the figure should read, which is `was` if that is right; None if there is no number."""
    if not isinstance(value, int | Fraction) or isinstance(value, bool):
        return None
    space = re.sub(r"\S", "", figure)
    plain = re.sub(r"\s", "", figure).replace("−", "-")
    printed, tolerance = read_figure(plain)
    if edge:
        right = value > printed if edge in (">", "&gt;") else value < printed
    else:
        right = abs(value - printed) <= tolerance
    minus = "−" if "−" in figure else "-"
    return was if right else like(plain, value).replace("%", f"{space}%").replace("-", minus)
