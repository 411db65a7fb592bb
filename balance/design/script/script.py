"""A script: parsed and checked once, and compiled once for each set of state variables."""

from functools import lru_cache

from balance.design.script.compiler import Compiler, Form
from balance.design.script.program import Program
from balance.design.script.source import ScriptText, too_deep
from balance.design.script.syntax import Syntax
from balance.design.script.values import HP


class Script:
    """`names` has what it needs from outside, each with the line of its first use."""

    def __init__(self, text: str) -> None:
        self.text, self.source = text, ScriptText(text)
        self.syntax = Syntax(self.source)
        self.names: dict[str, int] = {}
        for node in self.syntax.outside:
            self.names.setdefault(node.id, node.lineno)
        self._programs: dict[tuple[tuple[str, ...], Form], Program] = {}

    def program(self, state: tuple[str, ...] = (), form: Form = "plain") -> Program:
        if (state, form) not in self._programs:
            try:
                self._programs[state, form] = Compiler(self.syntax, (HP, *state), form).program()
            except RecursionError:
                raise too_deep(1) from None
        return self._programs[state, form]


@lru_cache(maxsize=256)
def parse(text: str) -> Script:
    """Raises BadInput, by line, for anything outside the language.

    >>> parse("if chance(75%): defender.hp -= attacker.attack").names
    {'defender': 1, 'attacker': 1}
    """
    return Script(text)
