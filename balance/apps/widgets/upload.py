"""A widget for bringing in a table or a map: choose it, preview it, and only then write it."""

import os
import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote as url_quote

import ipywidgets as widgets

from balance.analysis.roster.roster import Roster
from balance.apps.widgets.column_menus import ColumnMenus
from balance.apps.widgets.panel import Frame
from balance.apps.widgets.parts import caption, row
from balance.apps.widgets.wording import IN_THE_UPLOAD_WIDGET
from balance.design.design import Design
from balance.design.errors import bad_input, quote
from balance.formats.imported import Imported, Reading
from balance.formats.table.glimpse import glimpse
from balance.game.features import FEATURES
from balance.render.blocks import Card, Text, whole_card
from balance.store.starters import starter_stats, starters
from balance.store.workspace import Workspace, nearest

Importer = Callable[..., Imported[Any]]

_NEAREST = "the nearest to the columns"
_LEAVE_OUT = ("leave it out", "ignore")


@dataclass(frozen=True)
class ImportChoices:
    """All that a preview rests on. `replaces` is the name of what is to be replaced, if any."""

    source: Any
    options: dict[str, Any]
    new_game: bool
    replaces: str | None


class UploadPanel(Frame):
    """The button that writes appears under a preview, and writes only what that preview shows.

    `result` is the last import that succeeded, of a game or variant written or a table laid over.
    """

    wording = IN_THE_UPLOAD_WIDGET

    def __init__(
        self,
        title: str,
        design: Design,
        lay_over: Importer,
        start_game: Importer,
        as_upload: Callable[[str, bytes], Any],
    ) -> None:
        self.result: Imported[Any] | None = None
        self._title, self._design, self._as_upload = title, design, as_upload
        self._lay_over, self._start_game = lay_over, start_game
        self._previewed: ImportChoices | None = None
        # Which button was last pressed for this table: a menu presses it again.
        self._as_new_game: bool | None = None
        self._written: tuple[ImportChoices, str] | None = None
        self.file = widgets.FileUpload(accept=".csv,.tsv,.txt,.xlsx,.xlsm,.md,.json,.xml")
        self.pasted = widgets.Textarea(
            placeholder="or paste cells here, header row included",
            layout={"width": "560px", "height": "96px"},
        )
        self.columns = _box("Armour=def, Notes=ignore", "300px")
        self.sheet = _box("every sheet", "150px")
        self.player = _box("the first who can buy", "180px")
        self.system = widgets.Dropdown(
            options=[("as suits the file", ""), *((name, name) for name in FEATURES.system_names)],
            layout={"width": "150px"},
        )
        self.rule = widgets.Dropdown(options=_rules(()), layout={"width": "270px"})
        self.table = ColumnMenus(self._menu_changed)
        self.name = _box("my-numbers", "180px")
        self.replace = widgets.Checkbox(
            description="Replace", indent=False, layout={"width": "90px"}
        )
        self.preview_new = _button("Preview as a new game")
        self.preview = _button("Preview on this game")
        self.start = _button("Start the game", "primary")
        self.save = _button("Save as a variant", "primary")
        self.writing = row("Name", self.name, self.replace, self.start, self.save)
        # Only in an output does JupyterLab open a link to a file in a tab of its own.
        self.links = widgets.Output()
        new_game = caption("Combat"), self.system, caption("Starter rule"), self.rule
        super().__init__(
            [
                row("File", self.file, self.pasted),
                row(
                    "Columns",
                    self.columns,
                    caption("Sheet"),
                    self.sheet,
                    caption("Player"),
                    self.player,
                ),
                row("New game", *new_game),
                row("", self.preview_new, self.preview),
                self.table.box,
                self.writing,
                self.links,
            ]
        )
        self.add_class("bal-live")
        for control in (self.file, self.pasted, self.columns, self.sheet, self.player):
            control.observe(self._changed, "value")
        for menu in (self.system, self.rule):
            menu.observe(lambda _: self._menu_changed(), "value")
        self.preview_new.on_click(lambda _: self.draw(lambda: self._preview(new_game=True)))
        self.preview.on_click(lambda _: self.draw(lambda: self._preview(new_game=False)))
        self.start.on_click(lambda _: self._write(new_game=True))
        self.save.on_click(lambda _: self._write(new_game=False))
        self._changed()

    def _changed(self, _: Any = None) -> None:
        """Take away a preview that no longer shows what would be written."""
        self._offer_to_write(None)
        self._as_new_game = None
        self.table.box.layout.display = "none"
        text = f"Choose a table or TripleA map to start a game, or a table for {self._title}."
        if self.pasted.value.strip():
            text = "Preview the pasted cells. Nothing is written yet."
            if self.file.value:
                text += f" To use {self.file.value[0]['name']} instead, clear them."
        elif self.file.value:
            text = f"Preview {self.file.value[0]['name']}. Nothing is written yet."
        self.draw(lambda: Card("", [Text(text, "note")]))

    def _menu_changed(self) -> None:
        if (new_game := self._as_new_game) is not None:
            self.draw(lambda: self._preview(new_game=new_game))

    def _show_table(self, *, new_game: bool) -> None:
        """It comes before the import, since a table that is refused needs its menus most."""
        names = ["name", "cost", "hits", "attack", "defence", *starter_stats()]
        choices = [(name.replace("_", " "), name) for name in dict.fromkeys(names)]
        choices.insert(5, ("attack and defence", "attack+defence"))
        if not new_game:
            stats = self._design.stats
            fields = dict.fromkeys(("name", *stats, *self._design.schema.fields))
            choices = [(stats[name].label if name in stats else name, name) for name in fields]
        columns = glimpse(FEATURES, self._source(), self.sheet.value.strip() or None)
        self.table.show(columns, [_LEAVE_OUT, *choices])
        self.table.tell({})
        self.table.box.layout.display = None if columns else "none"

    def _tell(self, reading: Reading, design: Design) -> None:
        """Put in the menus how each column was read, and which starters fit."""
        groups = {fields: name for name, fields in design.system.sheet.groups.items()}
        readings: dict[str, list[str]] = {}
        for header, fields in reading.columns:
            words = [design.stats[one].label if one in design.stats else one for one in fields]
            readings.setdefault(header, []).extend([groups[fields]] if fields in groups else words)
        self.table.tell({h: ", ".join(words) or "left out" for h, words in readings.items()})
        pressed, chosen, self._as_new_game = self._as_new_game, self.rule.value, None
        self.rule.options = _rules([offer.name for offer in reading.starters])
        self.rule.value, self._as_new_game = chosen, pressed

    def _offer_to_write(self, button: widgets.Button | None) -> None:
        self.links.outputs = ()
        self.writing.layout.display = None if button else "none"
        for one in (self.start, self.save):
            one.layout.display = None if one is button else "none"

    def _source(self) -> Any:
        if self.pasted.value.strip():
            return self.pasted.value + "\n"
        if not self.file.value:
            raise bad_input("", "there is no table yet", "Upload a file or paste cells.")
        return self._as_upload(self.file.value[0]["name"], bytes(self.file.value[0]["content"]))

    def _choices(self, *, new_game: bool) -> ImportChoices:
        options: dict[str, Any] = {
            "sheet": self.sheet.value.strip() or None,
            "columns": _columns(self.columns.value) | self.table.rulings,
        }
        if new_game:
            options["player"] = self.player.value.strip() or None
            options["rule"] = self.rule.value or None
            options["system"] = None if self.rule.value else self.system.value or None
        replaces = self.name.value.strip() if new_game and self.replace.value else None
        return ImportChoices(self._source(), options, new_game, replaces)

    def _preview(self, *, new_game: bool) -> Card:
        self._offer_to_write(None)
        self._as_new_game = new_game
        self._show_table(new_game=new_game)
        choices = self._choices(new_game=new_game)
        if new_game:
            card = self._trial_game(choices)
            step = "give the game a name and press Start the game"
        else:
            self.result = self._lay_over(choices.source, **choices.options)
            self._tell(self.result.reading, self.result.design)
            card = _card(self.result)
            step = f"give it a name and save it as a variant of {self._title}"
        self._previewed, self._written = choices, None
        self._offer_to_write(self.start if new_game else self.save)
        if choices.replaces:
            step = f"press Start the game to write it as {quote(choices.replaces)}"
        note = Text(f"This is a preview, and nothing is written. If it is right, {step}.", "good")
        return replace(card, blocks=[note, *card.blocks])

    def _trial_game(self, choices: ImportChoices) -> Card:
        """The import itself, into a temporary folder with a copy of any game that it replaces."""
        with tempfile.TemporaryDirectory() as folder:
            name = "preview"
            if choices.replaces:
                name, root = Workspace(nearest(), FEATURES).new_game(choices.replaces, force=True)
                for part in ("rules", "data"):
                    if (root / part / name).is_dir():
                        shutil.copytree(root / part / name, Path(folder, part, name))
            trial = self._start_game(
                choices.source, name, force=True, folder=folder, **choices.options
            )
            self._tell(trial.reading, trial.design)
            card = _card(trial)
            roster = whole_card(Roster(trial.design))
        notice, heading = Text(trial.game.notice, "note"), Text(roster.title, "heading")
        return replace(card, blocks=[*card.blocks, notice, heading, *roster.blocks])

    def _write(self, *, new_game: bool) -> None:
        self.draw(lambda: self._written_card(new_game=new_game))

    def _written_card(self, *, new_game: bool) -> Card:
        choices, name = self._choices(new_game=new_game), self.name.value.strip()
        last = self._previewed
        if last and last.new_game == new_game and last != choices:
            return self._preview(new_game=new_game)
        # The second of a double click finds its work done.
        if self.result is None or self._written != (choices, name):
            if not name:
                raise bad_input("Name", "it is empty", "Type one, such as my-numbers.")
            options = {"force": self.replace.value, **choices.options}
            if new_game:
                self.result = self._start_game(choices.source, name, **options)
            else:
                self.result = self._lay_over(choices.source, save=name, **options)
            self._written = choices, name
        saved = self.result.saved or Path()
        if new_game:
            self._link_notebooks(saved)
            done = f"Started the game {quote(saved.name)}. {self.result.game.notice}"
        else:
            done = f"Saved the variant. Use it with game.variant({quote(saved.stem)})."
        card = _card(self.result)
        return replace(card, blocks=[Text(done, "good"), *card.blocks])

    def _link_notebooks(self, rules: Path) -> None:
        notebooks = sorted((rules.parents[1] / "notebooks" / rules.name).glob("*.ipynb"))
        links = ", ".join(_link(file, file.stem) for file in notebooks)
        html = f"Open its notebooks: {links}. Or edit {_link(rules / 'rules.toml', 'its rules')}."
        data = {"text/html": f'<p class="mathjax_ignore">{html}</p>'}
        self.links.outputs = ({"output_type": "display_data", "data": data, "metadata": {}},)


def _card(result: Imported[Any]) -> Card:
    """Without what the menus show, or the commands that they stand in for."""
    reading = replace(result.reading, columns=(), starters=())
    return whole_card(replace(result, reading=reading, next_step=""))


def _rules(fitting: Sequence[str]) -> list[tuple[str, str]]:
    others = [(name, name) for name in starters() if name not in fitting]
    return [(_NEAREST, ""), *((f"{name} (fits)", name) for name in fitting), *others]


def _box(hint: str, width: str) -> widgets.Text:
    return widgets.Text(placeholder=hint, layout={"width": width})


def _button(text: str, style: str = "") -> widgets.Button:
    return widgets.Button(description=text, button_style=style, layout={"width": "auto"})


def _link(file: Path, text: str) -> str:
    """A kernel runs in its notebook's folder, which is where links start from."""
    address = url_quote(Path(os.path.relpath(file)).as_posix())
    return f'<a href="{address}">{escape(text)}</a>'


def _columns(text: str) -> dict[str, str]:
    """
    >>> _columns("Armour = def, Notes=ignore")
    {'Armour': 'def', 'Notes': 'ignore'}
    """
    columns = {}
    for part in filter(str.strip, text.split(",")):
        header, equals, field = part.rpartition("=")
        if not equals:
            raise bad_input("Columns", f"{quote(part.strip())} has no =", "Write Header=field.")
        columns[header.strip()] = field.strip()
    return columns
