"""A widget for bringing in a table or a map: an upload button and a box to paste cells into."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from balance.apps.widgets.panel import caption, row, shown
from balance.design.errors import bad_input, quote
from balance.game.features import FEATURES
from balance.render.blocks import Card, Text
from balance.render.markup import card_html
from balance.result import Result


class UploadPanel(widgets.VBox):  # type: ignore[misc]
    """Nothing is written until a button is pressed. `result` is the last import that succeeded."""

    def __init__(
        self,
        title: str,
        lay_over: Callable[..., Result],
        start_game: Callable[..., Result],
        as_upload: Callable[[str, bytes], Any],
    ) -> None:
        self.result: Result | None = None
        self._lay_over, self._start_game, self._as_upload = lay_over, start_game, as_upload
        self.file = widgets.FileUpload(accept=".csv,.tsv,.txt,.xlsx,.xlsm,.md,.json,.xml")
        self.pasted = widgets.Textarea(
            placeholder="or paste cells here, header row included",
            layout={"width": "560px", "height": "96px"},
        )
        self.columns = widgets.Text(
            placeholder="Armour=def, Notes=ignore", layout={"width": "300px"}
        )
        self.sheet = widgets.Text(placeholder="every sheet", layout={"width": "150px"})
        self.player = widgets.Text(placeholder="the first who can buy", layout={"width": "180px"})
        self.system = widgets.Dropdown(
            options=[("as suits the file", ""), *((name, name) for name in FEATURES.system_names)],
            layout={"width": "150px"},
        )
        self.name = widgets.Text(placeholder="my-numbers", layout={"width": "180px"})
        self.replace = widgets.Checkbox(
            description="replace", indent=False, layout={"width": "80px"}
        )
        self.preview, self.save, self.start = (
            widgets.Button(description=text, layout={"width": "auto"})
            for text in ("Preview on this game", "Save as a variant", "Start a new game")
        )
        self.output = widgets.HTML(
            _note(f"Choose a table to lay over {title}, or a table or TripleA map to start a game.")
        )
        super().__init__(
            [
                row("File", self.file, self.pasted),
                row("Columns", self.columns, caption("Sheet"), self.sheet),
                row(
                    "New game",
                    caption("Combat"),
                    self.system,
                    caption("A map's player"),
                    self.player,
                ),
                row("Name", self.name, self.replace, self.preview, self.save, self.start),
                self.output,
            ]
        )
        self.file.observe(self._chosen, "value")
        self.preview.on_click(lambda _: self._run(self._lay_over))
        self.save.on_click(lambda _: self._run(self._lay_over, save=self.name.value))
        self.start.on_click(self._start)

    def _start(self, _: Any) -> None:
        player = self.player.value.strip() or None
        self._run(
            self._start_game, name=self.name.value, player=player, system=self.system.value or None
        )

    def _chosen(self, _: Any) -> None:
        if self.file.value:
            waiting = "; clear the pasted cells to use it" * bool(self.pasted.value.strip())
            self.output.value = _note(f"{self.file.value[0]['name']} is ready{waiting}.")

    def _source(self) -> Any:
        if self.pasted.value.strip():
            return self.pasted.value + "\n"
        if not self.file.value:
            raise bad_input("", "there is no table yet", "Upload a file or paste cells.")
        return self._as_upload(self.file.value[0]["name"], bytes(self.file.value[0]["content"]))

    def _run(self, action: Callable[..., Result], **named: str | None) -> None:
        def attempt() -> Result:
            rulings = [
                part.rpartition("=") for part in self.columns.value.split(",") if part.strip()
            ]
            for _, equals, field in rulings:
                if not equals:
                    raise bad_input("Columns", f"{quote(field)} has no =", "Write Header=field.")
            self.result = action(
                self._source(),
                sheet=self.sheet.value.strip() or None,
                columns={header.strip(): field.strip() for header, _, field in rulings},
                force=self.replace.value,
                **named,
            )
            return self.result

        self.output.value = shown(attempt)


def _note(text: str) -> str:
    return card_html(Card("", [Text(text, "note")]))
