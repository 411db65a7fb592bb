"""Limits that no value could break, or none could meet, such as `at_most = 60` on a chance."""

import ast
from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from balance.claims.book import Book
from balance.claims.claim import Claim, constant, read_figure
from balance.combat.system import Quantity
from balance.design.design import Design
from balance.design.formula import Formula, parse
from balance.design.numbers import PER_MILLE, Number, number
from balance.design.ranges import legal_range


class _Reach(NamedTuple):
    """All that a value could ever be."""

    least: Number | float = -inf
    most: Number | float = inf


_CHANCE, _SHARE = _Reach(0, 1), _Reach(0, PER_MILLE)


def slips(design: Design, book: Book, claim: Claim) -> Iterator[str]:
    if claim.unchecked or claim.erratum or not claim.value:
        return
    formula = parse(claim.value)
    if claim.quoted is None and claim.value in claim.limits:
        yield "it is compared with itself."
    reach = _reach(design, book, formula, formula.tree)
    if reach.least == reach.most:
        return
    limits = [
        read_figure(text)[0] if claim.quoted is not None else constant(text)
        for text in claim.limits
    ]
    for text, limit in zip(claim.limits, limits, strict=True):
        if limit is not None and not reach.least <= limit <= reach.most:
            as_percent = 1 < limit <= 100 and reach.most <= 1 and not text.endswith("%")
            hint = f' For a percentage, write "{text}%".' if as_percent else ""
            yield f"{_says(reach)}, and the limit {text} is outside that.{hint}"
            return
        if reach == _SHARE and text.endswith("%") and limit:
            yield f"it is per mille, so {text} means {number(limit)} in 1,000."
            return
    whole = {"at_least": [reach.least], "at_most": [reach.most], "between": list(reach)}
    if limits == whole.get(claim.test or ""):
        yield f"{_says(reach)}, so nothing could break it."


def _says(reach: _Reach) -> str:
    if reach == _CHANCE:
        return "it always lies between 0 and 1 (100%)"
    if reach.most == inf:
        return f"it is never below {number(reach.least)}"
    if reach.least == -inf:
        return f"it is never above {number(reach.most)}"
    return f"it always lies between {number(reach.least)} and {number(reach.most)}"


def _reach(design: Design, book: Book, formula: Formula, node: ast.expr) -> _Reach:
    def of(part: ast.expr) -> _Reach:
        return _reach(design, book, formula, part)

    match node:
        case ast.Name(slot) if slot.startswith("number"):
            return _Reach(formula.slots[slot], formula.slots[slot])
        case ast.Call(ast.Name(slot), [inner]) if formula.slots[slot] == "abs":
            least, most = of(inner)
            return _Reach(max(least, -most, 0), max(most, -least))
        case ast.Call(ast.Name(slot), parts) if formula.slots[slot] in ("min", "max") and parts:
            pick = min if formula.slots[slot] == "min" else max
            ends = [*map(of, parts)]
            return _Reach(pick(one.least for one in ends), pick(one.most for one in ends))
        case ast.Name(slot) | ast.Call(ast.Name(slot)) if slot.startswith("name"):
            return _of_name(design, book, formula.slots[slot])
        case ast.GeneratorExp(item):
            return of(item)
        case ast.BinOp(left, ast.Add()):
            first, second = of(left), of(node.right)
            return _Reach(first.least + second.least, first.most + second.most)
        case ast.BinOp(left, ast.Sub()):
            first, second = of(left), of(node.right)
            return _Reach(first.least - second.most, first.most - second.least)
        case ast.BinOp(left, ast.Mult()):
            products = [a * b if a and b else 0 for a in of(left) for b in of(node.right)]
            return _Reach(min(products), max(products))
    return _Reach()


def _of_name(design: Design, book: Book, name: str) -> _Reach:
    if name in design:
        legal = legal_range(design, name)
        if legal.is_list or legal.kind not in ("integer", "number"):
            return _Reach()
        least, most = legal.least, legal.most
        return _Reach(-inf if least is None else least, inf if most is None else most)
    quantity = _quantity(design, book, name)
    if quantity is None:
        return _Reach()
    # A word's meaning is written once, for the manual, and that says what sort of number it is.
    if "chance" in quantity.says.split()[:2]:
        return _CHANCE
    if "share per mille" in quantity.says:
        return _SHARE
    return _Reach(0) if quantity.says.startswith(("the mean hits", "the mean units")) else _Reach()


def _quantity(design: Design, book: Book, name: str) -> Quantity | None:
    head, _, word = name.partition(".")
    if subject := book.subjects.get(head):
        return book.words.kinds[subject.kind].quantities(design).get(word)
    return book.words.functions.get(name) or design.system.functions.get(name)
