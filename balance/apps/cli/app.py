"""Gathering every feature's commands into one program, and listing them."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from types import ModuleType
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from balance.apps.cli import tables, workbench
from balance.command import Command
from balance.design.errors import BalanceError
from balance.game import load, load_selection
from balance.game.features import FEATURES


def _commands() -> Iterator[tuple[ModuleType, Command]]:
    for module in (workbench, tables, *FEATURES.parts("commands")):
        yield from ((module, one) for one in vars(module).values() if isinstance(one, Command))


def _by_heading(commands: Iterator[tuple[ModuleType, Command]]) -> dict[str, list[tuple[str, str]]]:
    headings = defaultdict(list)
    for module, one in commands:
        headings[module.HEADING].append((one.name, one.says))
    return headings


class _Everyday(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        everyday = ((module, one) for module, one in _commands() if one.everyday)
        for heading, lines in _by_heading(everyday).items():
            with formatter.section(heading):
                formatter.write_dl(lines)


def _list_commands(game: str | None) -> None:
    """A feature's `commands.py` may say which games it `suits`."""
    if game is None:
        return
    try:
        design = load(game).design
    except BalanceError as error:
        print(error, file=sys.stderr)
        raise typer.Exit(2) from None
    suited = (
        (module, one)
        for module, one in _commands()
        if not hasattr(module, "suits") or module.suits(design)
    )
    for heading, lines in _by_heading(suited).items():
        print(f"{heading}:", *(f"  {name:<12}{says}" for name, says in lines), "", sep="\n")
    raise typer.Exit


def _start(
    commands: Annotated[
        str | None,
        typer.Option(
            metavar="GAME", callback=_list_commands, help="List every command that suits a game."
        ),
    ] = None,
) -> None:
    """A workbench for balancing strategy games. It ships every-last-city (the default),
    another-world and grid-wargame: choose one with --game."""


def build_app(wanted: str | None = None) -> typer.Typer:
    """The program. With only the one `wanted` command, it starts sooner."""
    app = typer.Typer(
        cls=_Everyday,
        callback=_start,
        epilog="These are the everyday commands. For all that a game has, run "
        "`balance --commands every-last-city`.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    commands = [one for _, one in _commands()]
    for one in [one for one in commands if one.name == wanted] or commands:
        one.add_to(app, load_selection)
    return app
