"""What every command shares: choosing the game, printing a result, and reporting errors."""

import inspect
import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from pathlib import Path
from typing import Annotated, Any, Protocol

import typer
from pydantic_core import PydanticSerializationError, to_json

from balance.design.errors import BadInput, BalanceError, bad_input, quote
from balance.result import Result
from balance.store.game import StoredGame
from balance.store.selection import DEFAULT_GAME, Selection

When = Annotated[
    list[str] | None, typer.Option("--when", metavar="A,B", help="Conditions, such as city.")
]
Bombard = Annotated[
    int | None,
    typer.Option(
        metavar="TURNS", help="Guns shell for so many turns, and stay out of the assault."
    ),
]
Turns = Annotated[int | None, typer.Option(metavar="N", help="Stop after N turns or rounds.")]


class Loader(Protocol):
    def __call__(self, chosen: Selection, *, claims: bool = True) -> StoredGame: ...


@dataclass(frozen=True)
class Run:
    """One run of a command. Its fields after `load` are the options that every command takes."""

    load: Loader
    name: Annotated[str, typer.Option("--game", metavar="NAME", help="The game.")] = DEFAULT_GAME
    variants: Annotated[
        list[str] | None,
        typer.Option("--variant", metavar="NAME", help="Lay a variant over it. Repeatable."),
    ] = None
    edits: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="PATH=VALUE", help="Then change a value. Repeatable."),
    ] = None
    roster: Annotated[
        str | None, typer.Option("--roster", metavar="FILE", help="Use another unit-set JSON.")
    ] = None
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False

    @cached_property
    def selection(self) -> Selection:
        edits = tuple(map(_edit, self.edits or ()))
        return Selection(self.name, tuple(self.variants or ()), edits, self.roster, str(Path.cwd()))

    @cached_property
    def game(self) -> StoredGame:
        return self.load(self.selection)

    @cached_property
    def game_without_claims(self) -> StoredGame:
        """Quicker to load, since claims bring in the words of every mechanic."""
        return self.load(self.selection, claims=False)

    def show(self, *results: Result) -> None:
        """Print results. In JSON they merge into one object, and the first has the last word."""
        if self.as_json:
            told: dict[str, Any] = {}
            for result in results:
                told |= {key: one for key, one in result.as_json().items() if key not in told}
            left_out = dict.fromkeys(line for result in results for line in result.unmodelled)
            print_json(told | {"unmodelled": told.get("unmodelled") or list(left_out)})
            return
        from balance.render import terminal
        from balance.render.blocks import whole_card

        for index, result in enumerate(results):
            if index:
                print()
            terminal.show(whole_card(result))

    def tell(self, text: str, **told: Any) -> None:
        """Print what a command did."""
        if self.as_json:
            print_json(told)
        else:
            print(text)


def _edit(text: str) -> tuple[str, str]:
    path, equals, value = text.partition("=")
    if not equals or not path.strip():
        raise bad_input("--set", f"{quote(text)} is not PATH=VALUE", "Write infantry.hits=7.")
    return path.strip(), value.strip()


def print_json(told: dict[str, Any]) -> None:
    try:
        # Many times quicker than `json` on a large table.
        print(to_json(told, indent=2, ensure_ascii=True).decode())
    except PydanticSerializationError:
        # A file's name may hold bytes that are not text.
        print(json.dumps(told, indent=2))


@dataclass(frozen=True)
class Command:
    """A function of `(run, ...)`. One that `passes_on` leaves unknown options in its context."""

    name: str
    function: Callable[..., None]
    reads_game: bool
    passes_on: bool
    everyday: bool

    @property
    def says(self) -> str:
        return str(self.function.__doc__).splitlines()[0].split(". ")[0].rstrip(".") + "."

    def add_to(self, app: typer.Typer, load: Loader) -> None:
        """Register it with the options of `Run`, and with errors reported and not raised."""
        _, *options = inspect.signature(Run).parameters.values()
        shared = [
            option.replace(kind=option.KEYWORD_ONLY)
            for option in options
            if self.reads_game or option.name == "as_json"
        ]

        @wraps(self.function)
        def guarded(**given: Any) -> None:
            run = Run(load, **{option.name: given.pop(option.name) for option in shared})
            try:
                self.function(run, **given)
            except BalanceError as error:
                raise typer.Exit(_report(error, run)) from None

        _, *own = inspect.signature(self.function).parameters.values()
        guarded.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
        guarded.__annotations__ = {one.name: one.annotation for one in (*own, *shared)}
        settings = {"allow_extra_args": self.passes_on, "ignore_unknown_options": self.passes_on}
        app.command(self.name, context_settings=settings)(guarded)


def command(
    name: str | None = None,
    *,
    reads_game: bool = True,
    passes_on: bool = False,
    everyday: bool = False,
) -> Callable[[Callable[..., None]], Command]:
    """Make a function in `commands.py` a command. `--help` lists only the `everyday` ones."""
    return lambda function: Command(
        name or function.__name__, function, reads_game, passes_on, everyday
    )


def _report(error: BalanceError, run: Run) -> int:
    print(error, file=sys.stderr)
    faults = error.faults if isinstance(error, BadInput) else ()
    lost = any(one.cause.startswith(("no unit", "no condition")) for one in faults)
    if lost and run.name == DEFAULT_GAME:
        print(f"The game is {DEFAULT_GAME}. For another, add --game NAME.", file=sys.stderr)
    if run.as_json:
        told = [
            {"place": one.place, "cause": one.cause, "suggestion": one.suggestion, **one.about}
            for one in faults
        ]
        print_json({"error": str(error), "faults": told})
    return 2 if faults else 1
