"""What a script names, told from its text alone, and whether the game has all of it."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from balance.design.errors import BadInput, Fault, quote, suggest
from balance.design.names import means_hp
from balance.design.script.script import Script
from balance.design.script.source import line_fault
from balance.design.script.syntax import BUILT_IN, assigned
from balance.design.script.values import DEFAULT, HP, Keys, loosely, table_keys

FIGHT_NAMES = ("attacker", "defender", "attackers", "defenders", "when", "turn")
STATE = "combat.state"
_OWN_FIELDS = (HP, "id", "name")
_OTHER_NAMES = {"target": "defender", "enemy": "defender", "self": "attacker", "round": "turn"}


@dataclass(frozen=True)
class Mentions:
    """Each in order of first use. With `stats_by_word`, `unit[word]` may read other stats too.

    `rules` has every path that the script could read, the entries of its tables among them.
    """

    stats: tuple[str, ...]
    state: tuple[str, ...]
    tables: tuple[str, ...]
    rules: tuple[str, ...]
    names: tuple[str, ...]
    stats_by_word: bool


def state_names(keys: Keys) -> tuple[str, ...]:
    return tuple(dict.fromkeys(keys.get(STATE, {}).values()))


def table_path(name: str, keys: Keys) -> str | None:
    """The path of the table, or of the section of the rules, that a name stands for."""
    if name in keys.get("tables", {}):
        return f"tables.{keys['tables'][name]}"
    return name if name in keys else None


def mentions(script: Script, rule_paths: Sequence[str] = ()) -> Mentions:
    """
    >>> from balance.design.script import parse
    >>> script = parse("defender.hp -= attacker.attack * resist[defender.armour] + combat.luck")
    >>> found = mentions(script, ["combat.luck", "combat.rounds", "tables.resist.plate"])
    >>> found.stats, found.rules
    (('attack', 'armour'), ('tables.resist.plate', 'combat.luck'))
    """
    keys = table_keys(tuple(rule_paths))
    uses = _Uses(script, keys)
    state, fields = state_names(keys), dict.fromkeys(name for name, _ in uses.fields)
    paths = [path for path, _ in uses.paths]
    tables = (path.split(".")[1] for path in paths if path.startswith("tables."))
    rules = (rule for path in paths for rule in rule_paths if f"{rule}.".startswith(f"{path}."))
    return Mentions(
        stats=tuple(name for name in fields if name not in (*_OWN_FIELDS, *state)),
        state=tuple(name for name in fields if name in state),
        tables=tuple(dict.fromkeys(tables)),
        rules=tuple(dict.fromkeys(rules)),
        names=tuple(name for name in script.names if not table_path(name, keys)),
        stats_by_word=uses.by_word,
    )


def check(
    script: Script,
    rule_paths: Sequence[str],
    stats: Collection[str] | None,
    names: Sequence[str] = FIGHT_NAMES,
) -> None:
    """Raise BadInput for each name, rule or stat that the game lacks. None stands for any stats."""
    keys = table_keys(tuple(rule_paths))
    uses, state = _Uses(script, keys), state_names(keys)
    faults = [*_unknown_names(script, keys, stats or (), names), *uses.faults]
    fields = (node for node in ast.walk(script.source.tree) if isinstance(node, ast.Attribute))
    changed = {node.attr for node in fields if isinstance(node.ctx, ast.Store)}
    for name, line in uses.fields:
        known = [*_OWN_FIELDS, *state, *(stats or ())]
        if stats is not None and name not in known and loosely(name) not in stats:
            advice = suggest(HP if means_hp(name) else name, known)
            if name.removeprefix("is_") in ("alive", "dead"):
                advice = "A unit is alive if its hp > 0."
            elif name in changed and not (means_hp(name) or loosely(name) in known):
                advice += f" To keep a new one from round to round, add it under [{STATE}]."
            faults += line_fault(line, f"no stat {quote(name)}", advice).faults
    if faults:
        raise BadInput(*sorted(dict.fromkeys(faults), key=lambda one: int(one.place.split()[1])))
    script.program(state)


def _unknown_names(
    script: Script, keys: Keys, stats: Collection[str], names: Sequence[str]
) -> Iterator[Fault]:
    tests = (node for node in ast.walk(script.source.tree) if isinstance(node, ast.Compare))
    compared = [
        side
        for test in tests
        if isinstance(test.ops[0], ast.Eq | ast.NotEq | ast.In | ast.NotIn)
        for side in (test.left, *test.comparators)
    ]
    for node, scope in script.syntax.outside.items():
        name = node.id
        if name in names or table_path(name, keys):
            continue
        if name in (HP, *stats, *state_names(keys)):
            advice = f"Say whose it is, as in attacker.{name}."
        elif name in _OTHER_NAMES and _OTHER_NAMES[name] in names:
            advice = f"Did you mean {quote(_OTHER_NAMES[name])}?"
        elif name in BUILT_IN:
            advice = f"It is a function: write {BUILT_IN[name][1]}."
        elif re.fullmatch(r"[dD][0-9]+", name):
            advice = f'Write roll("{name}").'
        else:
            sections = (key for key in keys[""] if key not in ("stats", "tables"))
            advice = suggest(name, [*scope.names(), *names, *keys.get("tables", ()), *sections])
            if node in compared:
                advice += f" A word goes in quotes: {quote(name)}."
        yield from line_fault(node.lineno, f"no name {quote(name)}", advice).faults
    for statement in script.source.tree.body:
        for name in set(assigned([statement])).intersection(names):
            advice = "Give your own value another name."
            yield from line_fault(statement.lineno, f"{quote(name)} cannot be set", advice).faults


class _Uses:
    """The fields read from units, and the paths of the rules as far as the text spells them out."""

    def __init__(self, script: Script, keys: Keys) -> None:
        self.fields: list[tuple[str, int]] = []
        self.paths: list[tuple[str, int]] = []
        self.faults: list[Fault] = []
        self.by_word = False
        self._script, self._keys = script, keys
        self._visit(script.source.tree)
        # A local may hold a row of a table, and then what looks like a stat is one of its keys.
        rows = {path for path, _ in self.paths if path in keys} if self._holds_rows() else set()
        inside = {
            key
            for table, own in keys.items()
            if any(f"{table}.".startswith(f"{row}.") for row in rows)
            for key in own
        }
        self.fields = [(name, line) for name, line in self.fields if name not in inside]

    def _holds_rows(self) -> bool:
        syntax = self._script.syntax
        nodes = ast.walk(syntax.source.tree)
        held = [node.value for node in nodes if isinstance(node, ast.Assign)]
        return any(map(self._is_row, [*held, *(a for call in syntax.callees for a in call.args)]))

    def _is_row(self, node: ast.AST) -> bool:
        root, links = self._chain(node)
        return bool(root) and any(
            f"{table}.".startswith(f"{root}.") and table.count(".") == root.count(".") + len(links)
            for table in self._keys
        )

    def _chain(self, node: ast.AST) -> tuple[str, list[ast.Attribute | ast.Subscript]]:
        """The table that an expression starts from, or "", and the keys that follow it."""
        links: list[ast.Attribute | ast.Subscript] = []
        while isinstance(node, ast.Attribute | ast.Subscript):
            links.insert(0, node)
            node = node.value
        if isinstance(node, ast.Name) and node in self._script.syntax.outside:
            return table_path(node.id, self._keys) or "", links
        return "", links

    def _visit(self, node: ast.AST) -> None:
        root, links = self._chain(node)
        if root:
            self.paths.append((self._spelt_out(root, links), getattr(node, "lineno", 1)))
            for link in links:
                if isinstance(link, ast.Subscript):
                    self._visit(link.slice)
            return
        for part in ast.iter_child_nodes(node):
            self._visit(part)
        match node:
            case ast.Attribute(_, name) | ast.Subscript(_, ast.Constant(str(name))):
                self.fields.append((name, node.lineno))
            case ast.Subscript(_, ast.Attribute() | ast.Subscript()):
                self.by_word = True
            case ast.Subscript(ast.Name("attacker" | "defender")):
                self.by_word = True

    def _spelt_out(self, path: str, links: list[ast.Attribute | ast.Subscript]) -> str:
        for link in links:
            own = self._keys.get(path, {})
            word = link.attr if isinstance(link, ast.Attribute) else getattr(link.slice, "value", 0)
            if not isinstance(word, str) or not own or DEFAULT in own:
                break
            key = own.get(word) or own.get(loosely(word))
            if key is None:
                cause = f"{path} has no key {quote(word)}"
                self.faults += line_fault(link.lineno, cause, suggest(word, own.values())).faults
                break
            path = f"{path}.{key}"
        return path
