"""A finished notebook as a chapter: its findings, with its teaching and long tables folded away."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from bs4 import BeautifulSoup, Tag

from balance.apps.report.cells import notebook_html
from balance.apps.report.result import Located, answer
from balance.apps.report.run import Notebook
from balance.design.numbers import plural
from balance.render.blocks import Finding

_MOST_ROWS_OPEN = 12
_MOST_HEAT_ROWS_OPEN = 30
_MOST_CARDS_OPEN = 2
# Prose as short as a caption takes no more room than its fold would.
_CAPTION = 90
_NOTEBOOK = re.compile(r"^(?!.*//).*\.ipynb$")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


@dataclass(frozen=True)
class Chapter:
    """`headings` are pairs of an anchor and a title."""

    number: int
    title: str
    headings: Sequence[tuple[str, str]]
    findings: Sequence[Located]
    body: BeautifulSoup

    @property
    def anchor(self) -> str:
        return f"part-{self.number}"

    @property
    def answer(self) -> list[Located]:
        return answer(self.findings)


def chapter(number: int, notebook: Notebook, *, folded: bool) -> Chapter:
    """The notebook's first title heads the chapter, and its other headings move down a level."""
    body, title = notebook_html(notebook), Path(notebook.place).stem
    if first := body.h1:
        title = first.extract().get_text()
    for link in body.find_all("a", href=_NOTEBOOK):
        link.unwrap()  # The notebooks do not travel with the page.
    for heading in body.find_all(_HEADINGS[:-1]):
        heading.name = f"h{max(3, int(heading.name[1]) + 1)}"
    if folded:
        _fold_prose(body)
        for output in _outputs(body):
            if not output.has_attr("data-open"):
                _fold_long_parts(body, output)
    headings: list[tuple[str, str]] = []
    for heading in body.find_all("h3"):
        heading["id"] = f"part-{number}-{len(headings) + 1}"
        headings.append((str(heading["id"]), heading.get_text()))
    return Chapter(number, title, headings, list(_findings(number, body)), body)


def _outputs(body: BeautifulSoup) -> list[Tag]:
    return body.find_all("div", class_="output")


def _findings(number: int, body: BeautifulSoup) -> Iterator[Located]:
    for place, output in enumerate(_outputs(body), 1):
        output["id"] = anchor = f"result-{number}-{place}"
        for card in output.find_all("div", {"data-findings": True}, recursive=False):
            carried = str(card.attrs.pop("data-findings"))
            if not output.has_attr("data-aside"):
                yield from (Located(Finding(**one), number, anchor) for one in json.loads(carried))


def _fold(body: BeautifulSoup, parts: Sequence[Tag], summary: str, kind: str = "") -> None:
    fold = body.new_tag("details", attrs={"class": kind} if kind else {})
    parts[0].insert_before(fold)
    fold.extend([body.new_tag("summary", string=summary), *parts])


def _fold_prose(body: BeautifulSoup) -> None:
    def is_prose(tag: Tag) -> bool:
        is_output = "output" in tag.get_attribute_list("class")
        return not is_output and tag.name not in _HEADINGS and not tag.has_attr("data-open")

    runs = [(prose, list(run)) for prose, run in groupby(body.find_all(recursive=False), is_prose)]
    for place, (prose, run) in enumerate(runs):
        if not prose:
            continue
        before = runs[place - 1][1][-1] if place else None
        is_last = place == len(runs) - 1
        if is_last and before and before.name in _HEADINGS:
            _fold(body, run, before.extract().get_text(), "teaching titled")
        elif is_last or sum(len(tag.get_text()) for tag in run) > _CAPTION:
            says = "What to do with this" if is_last else "How to read this"
            _fold(body, run, says if place else "About this chapter", "teaching")


def _fold_long_parts(body: BeautifulSoup, output: Tag) -> None:
    heat_maps: list[Tag] = []
    for holder in output.find_all("div", class_="scroll"):
        rows, fold = _rows(holder), holder.find_parent("details")
        if holder.table and "heat" in holder.table.get_attribute_list("class"):
            heat_maps += [] if fold else [holder]
        elif rows > _MOST_ROWS_OPEN and fold:
            fold.attrs.pop("open", None)
        elif rows > _MOST_ROWS_OPEN:
            _fold(body, [holder], f"The table, of {rows} rows")
    # One heat map may be set as several strips, all before the same key.
    maps = groupby(heat_maps, lambda strip: id(strip.find_next_sibling("p")))
    for strips in [list(group) for _, group in maps]:
        if sum(map(_rows, strips)) > _MOST_HEAT_ROWS_OPEN:
            _fold(body, strips, "The whole table")
    for deck in output.find_all("div", class_="deck"):
        cards = len(deck.find_all(recursive=False))
        if cards > _MOST_CARDS_OPEN and not deck.find_parent("details"):
            _fold(body, [deck], plural(cards, "card"))


def _rows(holder: Tag) -> int:
    rows = holder.tbody.find_all("tr", recursive=False) if holder.tbody else []
    return sum(not row.has_attr("class") for row in rows)
