"""What programs may rely on. Run this to add anything new to promised.txt; it removes nothing."""

import inspect
import json
import os
import shlex
import sys
import tempfile
from dataclasses import fields
from pathlib import Path
from types import MethodType

import typer
from typer.testing import CliRunner

import balance
from balance.cli import app

HERE = Path(__file__).resolve().parent
LIST = HERE / "promised.txt"
INTERNAL = {"design", "book", "own", "overlays", "workspace", "roster_file"}
INTERNAL_TO_ODDS = {"design", "fight", "outcome", "basis"}

WORLD, GRID = "--game another-world", "--game grid-wargame"
RUNS = f"""
init fresh
odds infantry infantry --symbolic --target 50%
odds '20 riflemen' '20 riflemen' {GRID} --turns 1
odds nobody infantry
matchups --units infantry
ladder --set carrier.worksCost=900
power
check 'Combined arms' assault-odds
check --set infantry.worksCost=1
check --doc design.md
doubts Submarines
sources infantry.hits
rules
cards infantry
counters
plan 'scout, workshop'
plan scout infantry
strike heavy_bomber
supply
diff {WORLD} --variant twenty-sided
margins infantry.def {WORLD}
tornado cities-need-guns
retune {WORLD} --variant twenty-sided --alternatives 1
sweep cities-need-guns infantry.def=4,5
metagame --industry 1 --theatre land --size 1
approaches infantry infantry
worth artillery '2 infantry' {WORLD}
buys '2 infantry' {WORLD} --industry 1 --terrains desert
best-buy 12 infantry {WORLD}
least-army infantry infantry {WORLD}
structures {WORLD}
phases {WORLD}
merchants {WORLD}
raid bomber harbour {WORLD}
costs {GRID}
income {GRID}
points militia {GRID}
strongest {GRID} --vary accuracy,morale
reprice {GRID}
export units.csv
import real.csv
import {shlex.quote(str(HERE.parent / "manual/my_map.xml"))} --as my-map
import --rule damage-minus-armour --as trial
odds knight guard --game trial
metagame --mixed --game trial --size 1
export trial.csv --game trial
export new.csv --onto trial.csv --game trial --set knight.attack=7 --set combat.rounds=9
retune --keep matchups --game trial --set combat.rounds=3 --save kept
diff --game trial --variant kept -o notes.md
odds '3 infantry' '2 infantry' {WORLD} --retreat best
upgrades '6 infantry' twenty-sided {WORLD}
check assault-odds --steps
campaign --players rush,tech --games 2 --workers 1 --variant flat-works
campaign --players rush,tech --replay 1
"""
# Under these keys, the next key is a name from the game, not a word of ours.
NAMED = {"win", "payoffs", "survivors", "survivors_if_won", "symbols", "slopes", "provenance"}
NAMED |= {"at", "results", "army", "enemy", "defenders", "mix", "stats", "gains", "chances"}
NAMED |= {"metrics", "before", "differences", "cities", "values"}


def _signature(name, function):
    yield f"python {name}"
    parameters = inspect.signature(function).parameters.values()
    for place, one in enumerate(one for one in parameters if one.name != "self"):
        yield f"python {name} {one.name}"
        if one.kind != one.KEYWORD_ONLY:
            yield f"python {name} {one.name} comes at {place}"
        if one.default is not one.empty:
            yield f"python {name} {one.name} is optional"


def _members(name, kind, internal=()):
    for member in {*dir(kind), *(field.name for field in fields(kind))} - {*internal}:
        if not member.startswith("_"):
            found = getattr(kind, member, None)
            method = inspect.isfunction(found)
            if method:
                # As a caller sees it: a question's first parameter is `game`, not `self`.
                found = MethodType(found, kind)
            yield from (
                _signature(f"{name}.{member}", found) if method else [f"python {name}.{member}"]
            )


def python():
    game = balance.load("every-last-city")
    for name in balance.__all__:
        found = getattr(balance, name)
        yield from _signature(name, found) if inspect.isfunction(found) else [f"python {name}"]
    yield from _members("Game", balance.Game, INTERNAL)
    yield from _members("controls", type(game.controls), INTERNAL)
    yield from _members("Odds", type(game.example()), INTERNAL_TO_ODDS)


def commands():
    for name, command in typer.main.get_command(app).commands.items():
        yield f"command {name}"
        arguments = [one for one in command.params if one.param_type_name == "argument"]
        for place, one in enumerate(arguments):
            yield f"command {name} argument {place}"
            yield from [f"command {name} argument {place} is optional"] * (not one.required)
        options = (one for one in command.params if one not in arguments)
        yield from (
            f"command {name} {flag}" for one in options for flag in one.opts + one.secondary_opts
        )


def _keys(told, path):
    if isinstance(told, list):
        for item in told:
            yield from _keys(item, f"{path}[]")
    elif isinstance(told, dict):
        last = path.removesuffix(".*").rpartition(".")[2]
        named = last in NAMED and (not path.endswith(".*") or last in ("win", "payoffs"))
        for key, value in told.items():
            inner = f"{path}.{'*' if named else key}"
            yield inner
            yield from _keys(value, inner)


def json_keys():
    """Run each command in the current folder, which should be empty."""
    Path("design.md").write_text("It wins 9%<!-- claim: assault-odds -->.")
    Path("real.csv").write_text("Unit,HP\nInfantry,9\n")
    for line in RUNS.strip().splitlines():
        words = shlex.split(line)
        printed = CliRunner().invoke(app, [*words, "--json"], catch_exceptions=False).stdout
        told = json.loads(printed)
        assert ("error" in told) == ("nobody" in words), printed
        yield from (f"json {key}" for key in _keys(told, "error" if "error" in told else words[0]))


def promised():
    return set(LIST.read_text(encoding="utf-8").splitlines()) if LIST.exists() else set()


def offered():
    return {*python(), *commands(), *json_keys()}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        new = offered() - promised()
        os.chdir(HERE)
    LIST.write_text("".join(f"{line}\n" for line in sorted(promised() | new)), encoding="utf-8")
    sys.stdout.writelines(f"{line}\n" for line in sorted(new))
