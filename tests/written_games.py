"""Written games for tests: imported as a user would, or made in memory where speed matters."""

import tempfile
from contextlib import chdir
from functools import cache
from pathlib import Path

import balance
from balance.combat import scripted
from balance.combat.fight import read_fight
from balance.design.design import Design
from balance.design.schema import flatten
from balance.design.validation import schema_of
from balance.game.features import FEATURES
from balance.store import workspace
from balance.store.starters import starters
from balance.store.text import read_toml

_KINDS = {bool: "flag", int: "number", float: "number", str: "word", tuple: "words"}


@cache
def _folder():
    folder = tempfile.TemporaryDirectory()
    workspace.init(Path(folder.name))
    return folder


@cache
def starter(name):
    """A starter rule on its own roster."""
    with chdir(_folder().name):
        return balance.import_game(None, name, rule=name).game


@cache
def starter_rules(name):
    return read_toml(starters()[name])


def design_of(rules, **units):
    """Stats that the rules do not declare are of the kind of their values."""
    stats = {
        stat: {"says": stat, "kind": _KINDS[type(value)]}
        for fields in units.values()
        for stat, value in fields.items()
        if stat != "hits"
    }
    plain = schema_of(FEATURES, "written")
    flat = plain.flat_rules(rules | {"stats": stats | rules.get("stats", {})})
    schema = plain.declaring(flat)
    roster = {u: schema.defaults | {"id": u, "name": u} | fields for u, fields in units.items()}
    design = Design(schema.system, schema, "test", (*units,), (*flat,), flat | flatten(roster), {})
    design.vet()
    return design


def outcome(design, attackers="a", defenders="d", **terms):
    return scripted.solve(design, read_fight(design, attackers, defenders, **terms))
