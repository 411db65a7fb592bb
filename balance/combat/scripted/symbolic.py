"""A small fight's win chance as a formula in the chances that its script draws on."""

from fractions import Fraction
from functools import cache, partial
from typing import Any

from gmpy2 import mpq

from balance.combat.fight import Fight
from balance.combat.scripted.arena import OPENING, Arena
from balance.combat.scripted.draws import Draws, as_chance
from balance.combat.scripted.every_path import EveryPath
from balance.combat.scripted.fights import OVER, Position, ScriptedFight
from balance.combat.scripted.players import Player
from balance.combat.symbolic import Letter, WinFormula
from balance.design.design import Design
from balance.design.errors import TooLarge
from balance.design.numbers import public
from balance.design.script import parse
from balance.design.script.program import Instruction
from balance.engine.budget import Budget
from balance.engine.chain import absorb
from balance.engine.luck import Draw, EveryWay

LETTERS = "pqrstuvw"
WORK = 150_000
_TOO_LARGE = "This fight is too large for a formula. Try fewer units, hits or rounds."
_NOTE = (
    "Each letter is one chance that the rule draws on. Dice, damage, and any chance that is 0 or 1"
    " today keep their values."
)


class Letters:
    """Gives a letter to each chance when it is first drawn: one for each place and value."""

    def __init__(self) -> None:
        from sympy import ZZ
        from sympy.polys.fields import field

        self.ratios, *self._symbols = field(",".join(LETTERS), ZZ)
        self.letters: list[Letter] = []
        self.budget = Budget(WORK, _price, _TOO_LARGE)
        self._known: dict[tuple[Any, Any], Any] = {}
        plain = EveryWay(self.ratios.one, lambda sure: self.ratios(int(sure)), self.budget)
        self._plain = Draws(plain, self.budget)

    def symbol(self, says: str, chance: Any) -> Any:
        if (says, chance) not in self._known:
            if len(self.letters) == len(LETTERS):
                cause = f"This fight draws on over {len(LETTERS)} different chances"
                raise TooLarge(f"{cause}, too many for a formula. Try fewer units or hits.")
            symbol = self._known[says, chance] = self._symbols[len(self.letters)]
            self.letters.append(Letter(str(symbol), says, Fraction(public(mpq(chance)))))
        return self._known[says, chance]

    def player(self, arena: Arena, path: str) -> Player | None:
        program = arena.program(path)
        if program is None:
            return None

        @cache
        def lettered(step: Instruction, chance: Any) -> Draws:
            typed = parse(arena.design.values[path]).source.written(step.written)
            where = f"line {step.written.lineno}" + (" of the opening" if path == OPENING else "")
            caller = f", called by {step.called_by}" if step.called_by else ""
            symbol = self.symbol(f"{typed} on {where}{caller}", chance)
            return Draws(EveryWay(self.ratios.one, lambda _: symbol, self.budget), self.budget)

        def ways(step: Instruction, arguments: tuple[Any, ...]) -> Draw[Any]:
            draws = self._plain
            if step.name in ("chance", "successes") and 0 < as_chance(arguments[-1]) < 1:
                draws = lettered(step, arguments[-1])
            return draws.ways[step.name](*arguments)

        return EveryPath(arena, path, program, ways, self.ratios.one, self.budget)

    def formula(self, design: Design, title: str, win: Any) -> WinFormula:
        import sympy

        expression = sympy.factor(win.as_expr())
        return WinFormula(title, expression, tuple(self.letters), _NOTE, design.basis())


def _price(mass: Any, chance: Any) -> float:
    """Every sum and product of two ratios is reduced, which is slow for long ones."""
    terms = sum(len(part.numer) + len(part.denom) for part in (mass, chance))
    return 100 + terms**2 / 4


def formula(design: Design, fight: Fight) -> WinFormula:
    """Pass a recording design: the formula's basis is what it has read."""
    played, letters = ScriptedFight(design, fight), Letters()
    one, budget = letters.ratios.one, letters.budget
    steps = played.steps(partial(letters.player, played.arena), budget)

    def step(position: Position | str) -> list[tuple[Position | str, Any]]:
        """Endings are merged into their results as soon as they are reached."""
        if isinstance(position, str):
            return []
        merged: dict[Position | str, Any] = {}
        for after, weight in steps(position):
            key = played.ending(after).result if after[0] == OVER else after
            merged[key] = merged[key] + weight if key in merged else weight
        return list(merged.items())

    start: Any = played.start
    win = absorb(start, step, one, budget).get("win", one * 0)
    return letters.formula(design, f"The win chance of {fight.title(design)}", win)
