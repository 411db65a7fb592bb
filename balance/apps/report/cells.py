"""A notebook's prose and outputs as HTML, with no code and nothing that loads or runs."""

import base64
import re
from collections.abc import Iterator, Mapping
from html import escape
from typing import Any

from bs4 import BeautifulSoup
from nbconvert.filters.markdown_mistune import InvalidNotebook, IPythonRenderer, MarkdownWithMath

from balance.apps.report.run import LAB_ONLY, Notebook
from balance.design.errors import bad_input
from balance.render.blocks import Card, Text
from balance.render.markup import CARD_START, card_html
from balance.render.typeset import svg

_KEEP_OPEN = "keep-open"
# The tags of a cell that tell how to set it, and the attributes that carry them.
_MARKS = {_KEEP_OPEN: "data-open", "aside": "data-aside"}
_LOADERS = ("script", "link", "iframe", "frame", "object", "embed", "meta", "base")
_REMOTE_CSS = re.compile(r"@import[^;]*;?|url\(\s*['\"]?(?![#'\"]|data:)[^)]*\)", re.IGNORECASE)
_ANSI = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


def _maths(latex: str, *, inline: bool) -> str:
    try:
        drawn = svg(latex.strip(), inline=inline)
    except Exception:  # Users' LaTeX can fail in the typesetter in many ways; show it as typed.
        return f"<code>{escape(latex)}</code>"
    return drawn if inline else f'<span class="display-maths">{drawn}</span>'


class _Prose(IPythonRenderer):
    def inline_math(self, body: str) -> str:
        return _maths(body, inline=True)

    def block_math(self, body: str) -> str:
        return _maths(body, inline=False)

    def latex_environment(self, name: str, body: str) -> str:
        return _maths(rf"\begin{{{name}}}{body}\end{{{name}}}", inline=False)


def _prose(text: str, notebook: Notebook, attachments: Any = None) -> str:
    renderer = _Prose(
        escape=False,
        embed_images=True,
        exclude_anchor_links=True,
        path=str(notebook.folder),
        attachments=attachments,
    )
    try:
        return str(MarkdownWithMath(renderer).render(text))
    except InvalidNotebook as error:
        raise bad_input(notebook.place, str(error), "Attach the image again.") from None


def notebook_html(notebook: Notebook) -> BeautifulSoup:
    page = BeautifulSoup("".join(_cells(notebook)), "html.parser")
    # On a page of this size, find_all is many times quicker than a CSS selector.
    for tag in [*page.find_all(_LOADERS), *page.find_all("style", {"data-balance": True})]:
        tag.extract()
    for tag in page.find_all(("img", "video", "audio")):
        if tag.name != "img" or not str(tag.get("src")).startswith("data:"):
            name = tag.get("alt") or "media"
            tag.replace_with(f"[{name}: left out, as it would need the network]")
    for tag in page.find_all("style"):
        tag.string = _REMOTE_CSS.sub("", tag.get_text())
    for tag in page.find_all(True):
        for name in [name for name in tag.attrs if name.startswith("on") or name == "srcset"]:
            del tag[name]
        if tag.has_attr("style"):
            tag["style"] = _REMOTE_CSS.sub("none", str(tag["style"]))
    return page


def _cells(notebook: Notebook) -> Iterator[str]:
    for cell in notebook.content.cells:
        tags = cell.metadata.get("tags", ())
        if LAB_ONLY in tags:
            continue
        marks = "".join(f" {mark}" for tag, mark in _MARKS.items() if tag in tags)
        if cell.cell_type == "markdown":
            prose = _prose(cell.source, notebook, cell.get("attachments"))
            yield f'<div class="prose"{marks}>{prose}</div>' if _KEEP_OPEN in tags else prose
        for output in cell.get("outputs", ()):
            if inner := _output(output, notebook):
                yield f'<div class="output"{marks}>{inner}</div>'


def _output(output: Any, notebook: Notebook) -> str:
    if output.output_type == "error":
        return _note(f"Left out: {output.evalue}")
    if output.output_type == "stream":
        # Warnings go to stderr, and name paths on the author's machine.
        return _plain(output.text) if output.name == "stdout" else ""
    return _richest(output.data, notebook)


def _richest(data: Mapping[str, Any], notebook: Notebook) -> str:
    if "text/html" in data:
        html = str(data["text/html"])
        # Parsing closes any open tag, and a card has none.
        return html if html.startswith(CARD_START) else str(BeautifulSoup(html, "html.parser"))
    for kind in ("image/svg+xml", "image/png", "image/jpeg", "image/gif"):
        if kind in data:
            text = kind == "image/svg+xml"
            encoded = base64.b64encode(data[kind].encode()).decode() if text else data[kind].strip()
            return f'<img alt="figure" src="data:{kind};base64,{escape(encoded)}">'
    if "text/latex" in data:
        return _maths(
            data["text/latex"].strip().strip("$").replace(r"\displaystyle", ""), inline=False
        )
    if "text/markdown" in data:
        return _prose(data["text/markdown"], notebook)
    if "application/vnd.jupyter.widget-view+json" in data:
        return _note("A control stands here; open the notebook to use it.")
    text = data.get("text/plain", "")
    return "" if text.startswith("<Axes") else _plain(text)


def _plain(text: str) -> str:
    return f"<pre>{escape(_ANSI.sub('', text))}</pre>" if text.strip() else ""


def _note(text: str) -> str:
    return card_html(Card("", [Text(text, "note")]), styled=False)
