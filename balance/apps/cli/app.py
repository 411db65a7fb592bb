"""What every command shares: choosing the game, printing a result, and reporting errors."""

import inspect
import json
import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic_core import PydanticSerializationError, to_json
from typer.core import TyperGroup

from balance.design.errors import BadInput, BalanceError, bad_input, quote
from balance.game import Game, load_selection
from balance.result import Result
from balance.store.selection import DEFAULT_GAME, Selection

# The help's sections, and the modules whose commands go under each.
SECTIONS = {
    "Start here": ("workbench", "tables"),
    "Odds and checks": ("questions", "roster"),
    "After a change": ("changes", "retune", "sweep"),
    "What is worth buying": ("metagame", "purchases"),
    "Production and supply, as in every-last-city": ("production", "supply"),
    "Structures and bombing, as in another-world": ("structures",),
    "Units bought stat by stat, as in grid-wargame": ("point_buy",),
}


class _Sections(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        by_module = defaultdict(list)
        for name, one in self.commands.items():
            module = one.callback.__module__.removesuffix(".commands").rpartition(".")[2]
            by_module[module].append((name, one.get_short_help_str(limit=200)))
        for title, modules in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([line for module in modules for line in by_module[module]])


app = typer.Typer(
    cls=_Sections,
    help="A workbench for balancing strategy games. It ships every-last-city (the default), "
    "another-world and grid-wargame: choose one with --game.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@dataclass(frozen=True)
class Run:
    """One run of a command. Its fields are the options that every command takes."""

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
    def game(self) -> Game:
        return load_selection(self.selection)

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
            print(end="\n" * bool(index))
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


Command = Callable[..., None]


def command(
    name: str | None = None, *, reads_game: bool = True, passes_on: bool = False
) -> Callable[[Command], Command]:
    """Register a function of `(run, ...)` as a command, adding the options of `Run`.

    One that `passes_on` leaves options that it does not know in its context.
    """
    shared = [
        parameter.replace(kind=parameter.KEYWORD_ONLY)
        for parameter in inspect.signature(Run).parameters.values()
        if reads_game or parameter.name == "as_json"
    ]

    def register(function: Command) -> Command:
        @wraps(function)
        def guarded(**given: Any) -> None:
            run = Run(**{parameter.name: given.pop(parameter.name) for parameter in shared})
            try:
                function(run, **given)
            except BalanceError as error:
                raise typer.Exit(_report(error, run)) from None

        parameters = [*list(inspect.signature(function).parameters.values())[1:], *shared]
        guarded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        guarded.__annotations__ = {one.name: one.annotation for one in parameters}
        settings = {"allow_extra_args": passes_on, "ignore_unknown_options": passes_on}
        app.command(name, context_settings=settings)(guarded)
        return function

    return register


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
