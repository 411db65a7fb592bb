"""A second reading of the language, which shares no code with the first.

It walks Python's own syntax tree, and replays a script from the top for every sequence of draws.
"""

import ast
import math
import operator
from collections import defaultdict
from fractions import Fraction
from functools import cache

parsed = cache(ast.parse)
SIGNS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: Fraction,
    ast.FloorDiv: operator.floordiv,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.In: lambda item, items: item in items,
}
FUNCTIONS = {"min": min, "max": max, "sum": sum, "abs": abs, "count": len}
FUNCTIONS |= {"floor": math.floor, "ceil": math.ceil, "range": lambda *ends: [*range(*ends)]}
FUNCTIONS["round"] = lambda value: math.floor(value + Fraction(1, 2))


class Stop(Exception):
    pass


class Break(Exception):
    pass


class Return(Exception):
    pass


class Undrawn(Exception):
    """The replay has come to a draw that has so many options."""


class TooManyPaths(Exception):
    pass


class Unit:
    def __init__(self, stats, hp, variables):
        vars(self).update(stats, hp=hp, **variables)


class Play:
    def __init__(self, choices, attackers, defenders):
        self.choices, self.weight = iter(choices), Fraction(1)
        self.armies = {"attackers": attackers, "defenders": defenders}

    def pick(self, items, weights=None):
        weights = weights or [1] * len(items)
        options = [pair for pair in zip(items, weights, strict=True) if pair[1]]
        choice = next(self.choices, None)
        if choice is None:
            raise Undrawn(len(options))
        self.weight *= Fraction(options[choice][1]) / sum(weights)
        return options[choice][0]

    def chance(self, p):
        return self.pick([True, False], [p, 1 - p])

    def between(self, low, high):
        return self.pick(range(low, high + 1))

    def dice(self, count, sides):
        return sorted((self.between(1, sides) for _ in range(count)), reverse=True)

    def roll(self, count, sides):
        return sum(self.dice(count, sides))

    def successes(self, count, p):
        return sum(self.chance(p) for _ in range(count))

    def stop(self):
        raise Stop

    def run(self, body, scopes):
        for node in body:
            match node:
                case ast.FunctionDef(name):
                    scopes[0][name] = node, scopes
                case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                    for target, value in zip(targets, self.values(values, scopes), strict=True):
                        self.set(target, value, scopes)
                case ast.Assign([target], value):
                    self.set(target, self.value(value, scopes), scopes)
                case ast.AugAssign(ast.Attribute(owner, name), sign, value):
                    unit = self.value(owner, scopes)
                    before = getattr(unit, name)
                    self.set_field(unit, name, SIGNS[type(sign)](before, self.value(value, scopes)))
                case ast.AugAssign(target, sign, value):
                    self.set(target, self.value(ast.BinOp(target, sign, value), scopes), scopes)
                case ast.If(test, inner, orelse):
                    self.run(inner if self.value(test, scopes) else orelse, scopes)
                case ast.For(target, items, inner):
                    try:
                        for item in self.value(items, scopes):
                            self.set(target, item, scopes)
                            self.run(inner, scopes)
                    except Break:
                        pass
                case ast.Break():
                    raise Break
                case ast.Return(value):
                    raise Return(self.value(value, scopes))
                case ast.Expr(value):
                    self.value(value, scopes)

    def set(self, target, value, scopes):
        if isinstance(target, ast.Name):
            scopes[0][target.id] = value
        else:
            self.set_field(self.value(target.value, scopes), target.attr, value)

    def set_field(self, unit, name, value):
        assert value == int(value)
        setattr(unit, name, max(0, min(unit.hits, int(value))) if name == "hp" else int(value))

    def values(self, nodes, scopes):
        return [self.value(node, scopes) for node in nodes]

    def value(self, node, scopes):
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name) if name in self.armies:
                return [unit for unit in self.armies[name] if unit.hp > 0]
            case ast.Name(name):
                return next(scope[name] for scope in scopes if name in scope)
            case ast.Attribute(owner, name):
                return getattr(self.value(owner, scopes), name)
            case ast.Subscript(owner, key):
                owner, key = self.values([owner, key], scopes)
                return getattr(owner, key) if isinstance(owner, Unit) else owner[key]
            case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
                return SIGNS[type(sign)](*self.values([left, right], scopes))
            case ast.UnaryOp(sign, operand):
                value = self.value(operand, scopes)
                return not value if isinstance(sign, ast.Not) else -value
            case ast.BoolOp(sign, parts):
                combine = all if isinstance(sign, ast.And) else any
                return combine(self.value(part, scopes) for part in parts)
            case ast.IfExp(test, yes, no):
                return self.value(yes if self.value(test, scopes) else no, scopes)
            case ast.List(parts):
                return self.values(parts, scopes)
            case ast.ListComp(item, [loop]):
                inner = ([{loop.target.id: one}, *scopes] for one in self.value(loop.iter, scopes))
                return [self.value(item, s) for s in inner if all(self.values(loop.ifs, s))]
            case ast.Call(ast.Name(name), arguments):
                return self.call(name, self.values(arguments, scopes), scopes)
        raise NotImplementedError(node)

    def call(self, name, arguments, scopes):
        if built_in := FUNCTIONS.get(name) or getattr(self, name, None):
            return built_in(*arguments)
        function, around = self.value(ast.Name(name), scopes)
        own = dict(zip((one.arg for one in function.args.args), arguments, strict=True))
        try:
            self.run(function.body, [own, *around])
        except Return as result:
            return result.args[0]
        return None


def one_script(text, stats, attacking, state, turn, most_paths):
    """A state is each unit's hp and `mark`. The first `attacking` units attack."""
    body, exits, waiting = parsed(text).body, defaultdict(Fraction), [()]
    for _ in range(most_paths):
        if not waiting:
            return exits
        choices = waiting.pop()
        units = [
            Unit(own, hp, {"mark": mark}) for own, (hp, mark) in zip(stats, state, strict=True)
        ]
        play, stopped = Play(choices, units[:attacking], units[attacking:]), False
        firsts = {side[:-1]: play.value(ast.Name(side), [])[0] for side in play.armies}
        try:
            play.run(body, [{}, {"turn": turn, **firsts}])
        except Undrawn as draw:
            waiting += [(*choices, choice) for choice in range(draw.args[0])]
            continue
        except Stop:
            stopped = True
        exits[tuple((unit.hp, unit.mark) for unit in units), stopped] += play.weight
    raise TooManyPaths


def whole_fight(scripts, stats, attacking, most_paths=400):
    """The chance of each list of hits left. `scripts` has the opening and then each round."""
    going, ends = {tuple((own["hits"], 0) for own in stats): Fraction(1)}, defaultdict(Fraction)
    for turn, text in enumerate(scripts):
        before, going = going, defaultdict(Fraction)
        for state, weight in before.items():
            exits = one_script(text, stats, attacking, state, turn, most_paths // len(before))
            for (after, stopped), chance in exits.items():
                hits = tuple(hp for hp, _ in after)
                decided = not any(hits[:attacking]) or not any(hits[attacking:])
                if stopped or decided or turn == len(scripts) - 1:
                    ends[hits] += weight * chance
                else:
                    going[after] += weight * chance
    return dict(ends)
