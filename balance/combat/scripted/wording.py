"""One instruction of a script in words, with its values worked out."""

import ast
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from typing import Any

from balance.design.design import Design
from balance.design.errors import BadInput
from balance.design.numbers import number, percent, public
from balance.design.script.expressions import Living, Local, Registers
from balance.design.script.operations import NUMBERS
from balance.design.script.program import CHANGE, DRAW, NOTE, TEST, Instruction, Program
from balance.design.script.values import HP, ScriptTable, ScriptUnit, listed, shown

_LEAVES = (Local, Living, ast.Attribute, ast.Subscript, ast.ListComp, ast.Constant)
_MOST_LISTED = 6


class Wording:
    """Give `read` to the arena, so that `paths` can gather what the wording brings in."""

    def __init__(self, design: Design) -> None:
        self._design = design
        self.paths: dict[str, None] = {}

    def read(self, path: str) -> Any:
        self.paths[path] = None
        return self._design.values[path]

    def says(
        self, program: Program, step: Instruction, registers: Registers, state: Any, value: Any
    ) -> str:
        """As in "Orc loses max(1, 6 - 2) = 4"."""
        assert step.node
        if step.kind in (DRAW, NOTE):
            return f"{step.name}({', '.join(map(shown, value))})"
        node = step.node
        if step.kind == CHANGE:
            assert isinstance(node, ast.Tuple)
            node, (unit, value) = node.elts[1], value
        worked = ast.unparse(self._filled(node, program, registers, state, bare=True))
        if step.kind == TEST:
            return worked if worked in ("True", "False") else f"{worked} is {bool(value)}"
        equals = "is" if isinstance(value, bool) else "="
        result = worked if worked == shown(value) else f"{worked} {equals} {shown(value)}"
        if step.kind != CHANGE:
            return result
        if step.name == HP and step.sign:
            return f"{shown(unit)} {'gains' if step.sign > 0 else 'loses'} {result}"
        change = {1: "rises by", -1: "falls by", 0: "becomes"}[step.sign]
        return f"{shown(unit)}'s {step.name} {change} {result}"

    def note_paths(
        self, program: Program, step: Instruction, registers: Registers, state: Any
    ) -> None:
        """Gather every path that an instruction names, even those that were read before."""
        assert step.node
        for node in ast.walk(step.node):
            if isinstance(node, ast.Attribute | ast.Subscript):
                with suppress(BadInput):
                    owner = program.closures.of(node.value)(registers, state)
                    if isinstance(node, ast.Attribute):
                        key = node.attr
                    else:
                        key = program.closures.of(node.slice)(registers, state)
                    if isinstance(owner, ScriptUnit | ScriptTable) and key in owner.entries:
                        owner.entries.look_up(key)

    def _filled(
        self, node: Any, program: Program, registers: Registers, state: Any, *, bare: bool
    ) -> Any:
        """A copy with values in place of names. One that has no value here is left as "?"."""
        node = _deciding_part(node, lambda part: program.closures.of(part)(registers, state))
        if isinstance(node, _LEAVES):
            try:
                text = shown(program.closures.of(node)(registers, state))
            except BadInput:
                text = "?"
            needs_brackets = not bare and (text.startswith("-") or "/" in text)
            return ast.Name(f"({text})" if needs_brackets else text, ast.Load())
        filled, bare = copy(node), not isinstance(node, ast.BinOp | ast.UnaryOp)
        for name, part in ast.iter_fields(node):
            parts = [
                self._filled(one, program, registers, state, bare=bare)
                if isinstance(one, ast.expr)
                else one
                for one in (part if isinstance(part, list) else [part])
            ]
            setattr(filled, name, parts if isinstance(part, list) else parts[0])
        return filled


def _deciding_part(node: Any, value_of: Callable[[ast.expr], Any]) -> Any:
    """The branch that a choice takes, or the operand that settles an `and` or an `or`."""
    with suppress(BadInput):
        if isinstance(node, ast.IfExp):
            return _deciding_part(node.body if value_of(node.test) else node.orelse, value_of)
        if isinstance(node, ast.BoolOp):
            settles = isinstance(node.op, ast.Or)
            return next((part for part in node.values if bool(value_of(part)) is settles), node)
    return node


def chances(weights: dict[Any, float]) -> str:
    """A distribution in a few words.

    >>> chances({True: 0.7, False: 0.3}), chances(dict.fromkeys(range(1, 11), 0.1))
    ('True 70%, False 30%', '1 to 10, 5.5 on average')
    """
    whole = sum(weights.values())
    numeric = all(type(value) in NUMBERS and type(value) is not bool for value in weights)
    if numeric and len(weights) > _MOST_LISTED:
        mean = sum(public(value) * weight for value, weight in weights.items()) / whole
        return f"{shown(min(weights))} to {shown(max(weights))}, {number(mean, 2)} on average"
    order = sorted(weights) if numeric else sorted(weights, key=lambda value: -weights[value])
    parts = (f"{shown(value)} {share(weights[value] / whole)}" for value in order)
    return listed(parts, len(order), _MOST_LISTED if len(order) <= _MOST_LISTED else 3)


def share(chance: float) -> str:
    return percent(round(chance, 12) or chance, 1).replace(".0%", "%")
