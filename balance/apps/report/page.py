"""Setting a summary and finished notebooks as one page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from balance.analysis.diff.summary import Summary
from balance.apps.report.cells import notebook_html
from balance.apps.report.run import Notebook
from balance.render.blocks import whole_card
from balance.render.markup import card_html, stylesheet


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    headings: Sequence[tuple[str, str]]
    html: str


def page(
    summary: Summary,
    notebooks: Sequence[Notebook],
    lacks: Sequence[str],
    fingerprint: str,
    command: str,
) -> str:
    """`lacks` names what the game does not have, for want of which chapters are left out."""
    templates = Environment(
        loader=PackageLoader("balance.apps.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
    )
    return templates.get_template("page.html").render(
        summary=summary,
        summary_html=card_html(replace(whole_card(summary), title=""), styled=False),
        sections=[_section(number, one) for number, one in enumerate(notebooks, 1)],
        lacks=lacks,
        results_css=stylesheet(),
        fingerprint=fingerprint,
        command=command,
        version=version("balance-workbench"),
    )


def _section(number: int, notebook: Notebook) -> Section:
    """The notebook's first title heads the section, and its other headings move down a level."""
    body, anchor = notebook_html(notebook), f"part-{number}"
    title = Path(notebook.place).stem
    if first := body.select_one("h1"):
        title = first.extract().get_text()
    headings: list[tuple[str, str]] = []
    for heading in body.select("h1, h2, h3, h4, h5"):
        heading.name = f"h{max(3, int(heading.name[1]) + 1)}"
        if heading.name == "h3":
            heading["id"] = f"{anchor}-{len(headings) + 1}"
            headings.append((str(heading["id"]), heading.get_text()))
    for link in body.select("a[href$='.ipynb']:not([href*='//'])"):
        link.unwrap()  # The notebooks do not travel with the page.
    return Section(anchor, title, headings, str(body))
