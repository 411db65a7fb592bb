"""What a script may say, but seldom means. Each is a warning, and changes no odds."""

import ast
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from balance.combat.scripted.arena import OPENING, ROUND, read_script, stat_names
from balance.design.design import Design
from balance.design.errors import quote, suggest
from balance.design.script import Script
from balance.design.script.operations import NUMBERS
from balance.design.script.syntax import BUILT_IN, DRAWS
from balance.design.script.values import HP, exact, loosely, shown

# A word that no unit has is ordinary, as a rule may cover more than the roster. One this near to
# a word that some unit has is a typo.
_NEARLY = 0.8


def slips(design: Design) -> tuple[str, ...]:
    # Reading a blank script too tells whoever keeps this answer what it turns on.
    paths = [path for path in (OPENING, ROUND) if design.get(path)]
    scripts = {path: script for path in paths if (script := read_script(design, path))}
    found = [
        f"{path}, line {line}: {says}"
        for path, script in scripts.items()
        for line, says in sorted(set(_Reader(design, script).slips()))
    ]
    if ROUND in scripts and not any(map(_sets_hp, scripts.values())):
        found.append(f"{ROUND} never changes hp, so nobody is hurt. Write defender.hp -= damage.")
    return tuple(found)


def _sets_hp(script: Script) -> bool:
    return any(
        isinstance(node, ast.Attribute) and node.attr == HP and isinstance(node.ctx, ast.Store)
        for node in ast.walk(script.source.tree)
    )


class _Reader:
    def __init__(self, design: Design, script: Script) -> None:
        self._design, self._syntax = design, script.syntax
        self._written = script.source.written
        self._stats = stat_names(tuple(design.schema.fields), design.system.hits_stat)
        self._nodes: list[Any] = list(ast.walk(script.source.tree))

    def slips(self) -> Iterator[tuple[int, str]]:
        for node in self._nodes:
            for look in (self._unused, self._mistyped, self._off_scale, self._unmatched):
                if says := look(node):
                    yield node.lineno, says

    def _is_read(self, name: str) -> bool:
        """Whether the script reads a local or a field of this name."""
        return any(
            isinstance(node, ast.Name | ast.Attribute)
            and isinstance(node.ctx, ast.Load)
            and (node.id if isinstance(node, ast.Name) else f".{node.attr}") == name
            for node in self._nodes
        )

    def _column(self, node: ast.expr) -> dict[str, Any]:
        """Each unit's value, if this is a stat."""
        if not isinstance(node, ast.Attribute) or self._is_rule(node.value):
            return {}
        stat = self._stats.get(node.attr) or self._stats.get(loosely(node.attr))
        units = self._design.units if stat else ()
        return {unit: exact(self._design[f"{unit}.{stat}"]) for unit in units}

    def _is_rule(self, node: ast.expr) -> bool:
        while isinstance(node, ast.Attribute | ast.Subscript):
            node = node.value
        is_given = isinstance(node, ast.Name) and node in self._syntax.outside
        return is_given and not self._written(node).startswith(("attacker", "defender"))

    def _numbers(self, node: ast.expr) -> dict[str, Any]:
        column = self._column(node)
        return column if NUMBERS.issuperset(map(type, column.values())) else {}

    def _unused(self, node: ast.AST) -> str:
        match node:
            case ast.FunctionDef(name) if node not in self._syntax.callees.values():
                return f"{name} is never called, so it does nothing."
            case ast.Assign([ast.Name(name)]) if name != "_" and not self._is_read(name):
                return f"{name} is set and never used."
            case ast.Expr(ast.Call(ast.Name(name)) as call) if self._only_gives_a_value(name, call):
                return f"the value of {self._written(call)} is thrown away. Test it, or store it."
        return ""

    def _only_gives_a_value(self, name: str, call: ast.Call) -> bool:
        if call not in self._syntax.callees:
            return name in BUILT_IN and name != "stop"
        return not any(
            isinstance(part, ast.Expr)
            or part in self._syntax.callees
            or (isinstance(part, ast.Attribute) and isinstance(part.ctx, ast.Store))
            for part in ast.walk(self._syntax.callees[call])
        )

    def _mistyped(self, node: ast.AST) -> str:
        match node:
            case ast.Call(ast.Name("roll"), [ast.Constant(int(number))]):
                return f"roll({number}) is always {number}. For a die, write roll(1, {number})."
            case ast.Assign([ast.Attribute(attr="hp")], value) if self._written(value)[0] == "-":
                return "this sets hp to a value with a minus sign. To take hits away, write -=."
            case ast.BoolOp(_, [*_, ast.Constant(str(word))]):
                return f'{quote(word)} on its own is always true. Write x in ["a", {quote(word)}].'
            case ast.Attribute(attr="hits") if self._column(node) and not self._is_read(".hp"):
                typed = self._written(node)
                left = typed.removesuffix("hits") + HP
                return (
                    f"{typed} is the full figure and never falls. For the hits left, write {left}."
                )
            case ast.AugAssign(ast.Attribute(attr="hp"), ast.Sub(), amount):
                return self._healing(amount)
        return ""

    def _healing(self, amount: ast.expr) -> str:
        """Damage less armour, where some armour is the greater."""
        if isinstance(amount, ast.Name):
            uses = [n for n in self._nodes if isinstance(n, ast.Name) and n.id == amount.id]
            sets = [n for n in self._nodes if isinstance(n, ast.Assign) and n.targets[0] in uses]
            # Any third mention may be the test or the max that guards it.
            amount = sets[0].value if sets and len(uses) == 2 else amount
        if not (isinstance(amount, ast.BinOp) and isinstance(amount.op, ast.Sub)):
            return ""
        dealt, stopped = self._numbers(amount.left), self._numbers(amount.right)
        is_compared = any(
            isinstance(node, ast.Compare) and self._written(amount.right) in self._written(node)
            for node in self._nodes
        )
        if not (dealt and stopped) or is_compared or min(dealt.values()) >= max(stopped.values()):
            return ""
        weakest, toughest = min(dealt, key=dealt.__getitem__), max(stopped, key=stopped.__getitem__)
        return (
            f"{self._written(amount)} is {shown(dealt[weakest] - stopped[toughest])} for "
            f"{self._design.name(weakest)} against {self._design.name(toughest)}, which heals. "
            "Hold it up with max(0, ...)."
        )

    def _off_scale(self, node: ast.AST) -> str:
        match node:
            case ast.BinOp(stat, ast.Div(), ast.Constant(100)) if self._is_percentage(stat):
                return f"{self._written(stat)} is a fraction of 1 already. Leave out / 100."
            case ast.Compare(left, [_], [right]):
                return self._unlike(left, right) or self._unlike(right, left)
        return ""

    def _unlike(self, one: ast.expr, other: ast.expr) -> str:
        match one, other:
            case ast.Attribute(owner, "hp"), ast.Constant() if self._written(other).endswith("%"):
                full = f"{self._written(other)} * {self._written(owner)}.hits"
                return f"hp is a number of hits. For a share of them, compare it with {full}."
            case _, ast.Call(ast.Name(name)) if name in DRAWS and self._is_percentage(one):
                typed = self._written(one)
                return (
                    f"{typed} is a fraction of 1, which a die always beats. Write chance({typed})."
                )
            case _, ast.Constant(int(number)) if number > 1 and self._is_percentage(one):
                return f"{self._written(one)} is a fraction of 1. Compare it with {number}%."
        return ""

    def _is_percentage(self, node: ast.expr) -> bool:
        declared = self._design.schema.own.get(self._stats.get(getattr(node, "attr", ""), ""))
        if not declared or declared.kind != "percent":
            return False
        return max(self._numbers(node).values(), default=2) <= 1

    def _unmatched(self, node: ast.AST) -> str:
        match node:
            case ast.Compare(ast.Constant(str(word)), [ast.In() | ast.NotIn()], [ast.Name("when")]):
                known = self._design.tables("conditions")
                if loosely(word) not in map(loosely, known):
                    return f"no condition is called {quote(word)}. {suggest(word, known)}"
            case ast.Compare(stat, [ast.Eq() | ast.NotEq()], [ast.Constant(str(word))]):
                if tuple in map(type, self._column(stat).values()):
                    typed = self._written(stat)
                    return f"{typed} is a list, never one word. Write {quote(word)} in {typed}."
                return self._misspelt(word, stat)
            case ast.Compare(ast.Constant(str(word)), [_], [stat]):
                return self._misspelt(word, stat)
            case ast.Compare(stat, [ast.In() | ast.NotIn()], [ast.List(items)]):
                words = [item.value for item in items if isinstance(item, ast.Constant)]
                return " ".join(filter(None, (self._misspelt(str(word), stat) for word in words)))
        return ""

    def _misspelt(self, word: str, stat: ast.expr) -> str:
        cells = set(self._column(stat).values())
        used = (one for cell in cells for one in (cell if isinstance(cell, tuple) else [cell]))
        known = {loosely(one): one for one in sorted(map(str, used))}
        near = get_close_matches(loosely(word), known, n=1, cutoff=_NEARLY)
        if not near or loosely(word) in known:
            return ""
        name = self._written(stat).rpartition(".")[2]
        return f"no unit has {quote(word)} under {name}. Did you mean {quote(known[near[0]])}?"
