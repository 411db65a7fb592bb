"""Which game a command was asked for, in a form that reaches the notebooks it starts."""

import json
import os
import shlex
from dataclasses import asdict, dataclass

DEFAULT_GAME = "every-last-city"
VARIABLE = "BALANCE_SELECTION"


@dataclass(frozen=True)
class Selection:
    """`folder` is where the command was typed, which `roster` and the workspace are found from.

    `variant_file` is a variant that is in no workspace.
    """

    game: str = DEFAULT_GAME
    variants: tuple[str, ...] = ()
    edits: tuple[tuple[str, str], ...] = ()
    roster: str | None = None
    folder: str | None = None
    variant_file: str | None = None

    def environment(self) -> dict[str, str]:
        return {**os.environ, VARIABLE: json.dumps(asdict(self))}

    @classmethod
    def inherited(cls) -> "Selection":
        """What `balance lab` or `balance report` chose, if one of them started this process."""
        chosen = json.loads(os.environ.get(VARIABLE) or "{}")
        variants, edits = tuple(chosen.pop("variants", ())), chosen.pop("edits", ())
        return cls(variants=variants, edits=tuple((path, text) for path, text in edits), **chosen)

    def command(self, *words: str) -> str:
        """A command line that makes the same selection."""
        options = ["--game", self.game, *(["--roster", self.roster] if self.roster else [])]
        options += [word for name in self.variants for word in ("--variant", name)]
        options += [word for path, text in self.edits for word in ("--set", f"{path}={text}")]
        return shlex.join(["balance", *words, *options])
