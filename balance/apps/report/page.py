"""Setting a summary, its findings and the chapters as one page, in full or in brief."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version

from bs4 import BeautifulSoup
from jinja2 import Environment, PackageLoader, StrictUndefined

from balance.analysis.diff.cards.summary import opening
from balance.analysis.diff.summary import Summary
from balance.apps.report.chapter import Chapter
from balance.apps.report.result import Located, ranked
from balance.apps.report.tables import fit_tables
from balance.render.blocks import SIGNS, Block, Card, Figure, Fold, Table, Text, whole_card
from balance.render.markup import card_html, stylesheet

_ROWS_IN_BRIEF = 10


@dataclass(frozen=True)
class Footer:
    """`lacks` names what the game does not have, for want of which chapters are left out.

    `refusals` tell why others had no answer at all.
    """

    command: str
    fingerprint: str
    lacks: Sequence[str]
    refusals: Sequence[str]


def page(
    summary: Summary,
    first: Sequence[Located],
    chapters: Sequence[Chapter],
    footer: Footer,
    *,
    brief: bool,
) -> str:
    """`first` are the findings of the first screen."""
    templates = Environment(
        loader=PackageLoader("balance.apps.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
    )
    blocks, before = whole_card(summary).blocks, len(opening(summary))
    return templates.get_template("page.html").render(
        summary=summary,
        above_findings=_html(blocks[:before], brief=brief),
        below_findings=_html(blocks[before:], brief=brief),
        first=first,
        chapters=chapters,
        fitted=_fitted,
        chart=_chart(chapters) if brief and not summary.review else "",
        brief=brief,
        signs=SIGNS,
        footer=footer,
        results_css=stylesheet(),
        version=version("balance-workbench"),
    )


def _fitted(part: BeautifulSoup) -> str:
    fit_tables(part)
    return str(part)


def _html(blocks: Sequence[Block | None], *, brief: bool) -> str:
    if not blocks:
        return ""
    card = Card("", list(_shortened(blocks)) if brief else blocks)
    return _fitted(BeautifulSoup(card_html(card, styled=False), "html.parser"))


def _shortened(blocks: Sequence[Block | None]) -> Iterator[Block | None]:
    """A fold leaves its title, which has its count; a table its first rows; a chart nothing."""
    for block in blocks:
        match block:
            case Fold(summary, open=False):
                yield Text(f"{summary} (in the full report).", "note")
            case Table(columns, rows) if len(rows) > _ROWS_IN_BRIEF:
                more = f"And {len(rows) - _ROWS_IN_BRIEF} more, in the full report."
                yield Table(columns, [*rows[:_ROWS_IN_BRIEF], more])
            case Figure():
                continue
            case _:
                yield block


def _chart(chapters: Sequence[Chapter]) -> str:
    """The title and first chart of the result behind the most pressing finding that has one."""
    for one in ranked(one for chapter in chapters for one in chapter.answer):
        body, card = chapters[one.chapter - 1].body, f"#{one.anchor} > .bal"
        if chart := body.select_one(f"{card} > .chart"):
            return f"{body.select_one(f'{card} > .title') or ''}{chart}"
    return ""
