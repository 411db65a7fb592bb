"""The units of one fight as a script sees them, and the state that it changes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any

from balance.design.design import Design
from balance.design.errors import BadInput, Fault, at, bad_input, quote, unknown
from balance.design.script import Script, parse
from balance.design.script.compiler import Form
from balance.design.script.limits import MAX_STATE
from balance.design.script.names import STATE, state_names, table_path
from balance.design.script.operations import as_whole
from balance.design.script.program import Instruction, Program
from balance.design.script.values import (
    HP,
    Read,
    ScriptSide,
    ScriptTable,
    ScriptUnit,
    State,
    listed,
    loosely,
    not_a,
    shown,
    table_keys,
)

ROUND, OPENING, ROUNDS = "combat.round", "combat.opening", "combat.rounds"

# The values of names such as `turn` or `share`, as a script starts.
Names = Mapping[str, Any]


@lru_cache(maxsize=32)
def stat_names(fields: tuple[str, ...], hits_stat: str) -> dict[str, str]:
    """The field behind each name that a script may read from a unit."""
    names = {name: field for field in fields for name in (field, loosely(field))}
    return names | {"hits": hits_stat}


def read_script(design: Design, path: str) -> Script | None:
    """The script at a path of the rules, unless it is absent or blank."""
    if not (design.values.get(path) or "").strip():
        return None
    with at(path):
        return parse(design[path])


class Arena:
    """Units are given by id. While `shielded`, harm to an attacker is dropped.

    Every value comes through `read`, by default the design's own, when a script first needs it.
    """

    def __init__(
        self,
        design: Design,
        attackers: Sequence[str],
        defenders: Sequence[str],
        when: Sequence[str] = (),
        *,
        shielded: bool = False,
        read: Read | None = None,
    ) -> None:
        self.design, self.shielded = design, shielded
        self._read = read or design.__getitem__
        self._keys = table_keys(design.rule_paths)
        self.variables = state_names(self._keys)
        self.width = 1 + len(self.variables)
        self.offsets = {name: offset for offset, name in enumerate((HP, *self.variables))}
        self._stats = stat_names(tuple(design.schema.fields), design.system.hits_stat)
        self.units = [self.unit(unit, index) for index, unit in enumerate((*attackers, *defenders))]
        self.attackers = ScriptSide(self.units[: len(attackers)])
        self.defenders = ScriptSide(self.units[len(attackers) :])
        # The defenders' part of a state starts here.
        self.divide = len(attackers) * self.width
        self._fresh = tuple(design.values[f"{STATE}.{name}"] for name in self.variables)
        self._constants: dict[str, Any] = {
            "attackers": self.attackers,
            "defenders": self.defenders,
            "when": tuple(when),
        }

    def unit(self, unit: str, index: int) -> ScriptUnit:
        return ScriptUnit(unit, self.design.name(unit), index * self.width, self._stats, self._read)

    def program(self, path: str, form: Form = "plain") -> Program | None:
        script = read_script(self.design, path)
        if script is None:
            return None
        with at(path):
            program = script.program(self.variables, form)
        for name in self.variables:
            if name in script.text or "[" in script.text:
                self._read(f"{STATE}.{name}")
        return program

    def start(self, hits: Sequence[int]) -> State:
        """The state in which the units, attackers first, have these hits left."""
        return tuple(value for left in hits for value in (left, *self._fresh))

    def hits(self, state: State) -> tuple[tuple[int, ...], tuple[int, ...]]:
        return state[: self.divide : self.width], state[self.divide :: self.width]

    def is_decided(self, state: State) -> bool:
        attackers, defenders = self.hits(state)
        return not (any(attackers) and any(defenders))

    def without_the_dead(self, state: State) -> State:
        """No script can reach a dead unit again, so its variables need not keep states apart."""
        if self.width == 1 or len(self.units) == 2:
            return state
        values = list(state)
        for unit in self.units:
            if not state[unit.place]:
                values[unit.place + 1 : unit.place + self.width] = self._fresh
        return tuple(values)

    def given(self, name: str, state: State, names: Names) -> Any:
        """The value of a name from outside the script, as the script starts."""
        if name in names:
            return names[name]
        if name in ("attacker", "defender"):
            units = (self.attackers if name == "attacker" else self.defenders).units
            return next((unit for unit in units if state[unit.place]), units[0])
        if name not in self._constants:
            path = table_path(name, self._keys)
            if path is None:
                raise unknown("name", name, [*self._constants, *names])
            if path not in self._keys:
                raise bad_input("", f"{path} is not a table", "Give it keys and values.")
            self._constants[name] = ScriptTable([path], self._keys, self._read)
        return self._constants[name]

    def change(self, state: list[Any], step: Instruction, unit: Any, amount: Any) -> None:
        """Carry out a CHANGE."""
        if type(unit) is not ScriptUnit:
            raise not_a("a unit", unit, f"Only a unit's {step.name} can be set.")
        if type(amount) is not int and (step.name == HP or type(amount) is not bool):
            amount = as_whole(amount)
        place = unit.place + self.offsets[step.name]
        before = state[place]
        after = before + step.sign * amount if step.sign else amount
        if place != unit.place:
            if abs(after) > MAX_STATE:
                cause = f"{quote(step.name)} has grown past {MAX_STATE:,}"
                raise bad_input("", cause, "Hold it down with min, or cap the rounds.")
            state[place] = after
        elif after > before:
            state[place] = min(after, unit.entries["hits"])
        elif not (self.shielded and place < self.divide):
            state[place] = after if after > 0 else 0

    def label_units(self) -> None:
        """Tell apart units of one name, before any is shown."""
        shared = {u.name for u in self.attackers.units} & {u.name for u in self.defenders.units}
        for role, army in (("attacking", self.attackers), ("defending", self.defenders)):
            counts, seen = Counter(unit.name for unit in army.units), Counter[str]()
            for unit in army.units:
                seen[unit.name] += 1
                label = f"{unit.name} {seen[unit.name]}" if counts[unit.name] > 1 else unit.name
                unit.label = f"{role} {label}" if unit.name in shared else label

    def describe(self, state: Sequence[Any]) -> str:
        """As in "2 × Knight on 10 hp against Orc on 7 hp (slowed)"."""
        sides = []
        for army in (self.attackers, self.defenders):
            groups = groupby(self._condition(unit, state) for unit in army.units)
            counted = [(len(list(same)), words) for words, same in groups]
            parts = [f"{count} × {words}" if count > 1 else words for count, words in counted]
            sides.append(listed(parts, len(parts), 6))
        return " against ".join(sides)

    def _condition(self, unit: ScriptUnit, state: Sequence[Any]) -> str:
        hp, *values = state[unit.place : unit.place + self.width]
        changed = [
            name if fresh is False and value == 1 else f"{name} {shown(value)}"
            for name, value, fresh in zip(self.variables, values, self._fresh, strict=True)
            if value != fresh
        ]
        return f"{unit.name} on {hp} hp" + (f" ({', '.join(changed)})" if changed else "")

    def fault(self, error: BadInput, path: str, line: int, state: Sequence[Any]) -> BadInput:
        """A fault of play, with its line, the units and the state in which it arose."""
        inner, when = error.faults[0], self._constants["when"]
        cause = f"{inner.cause}, with {self.describe(state)}"
        cause += f", in {', '.join(when)}" if when else ""
        about = {"line": line, "path": path}
        return BadInput(Fault(f"{path}, line {line}", cause, inner.suggestion, about))
