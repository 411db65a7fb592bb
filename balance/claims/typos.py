"""Slips that would leave a claim quietly meaning something else."""

import ast
from collections.abc import Iterator
from fnmatch import filter as matching
from itertools import pairwise

from balance.claims.book import Book
from balance.claims.claim import Claim
from balance.design.design import Design
from balance.design.errors import Fault, quote, suggest
from balance.design.formula import Formula, parse
from balance.design.ranges import field_range, legal_range
from balance.design.sections import lacks_section

_Side = tuple[Formula, ast.expr]


def typos(design: Design, book: Book, claim: Claim) -> Iterator[Fault]:
    if claim.unchecked or not claim.value:
        return
    for pattern in claim.fitted:
        if not _fits(design, pattern):
            yield Fault("fitted", f"no path matches {quote(pattern)}", _nearest(design, pattern))
    for pair in _compared(claim):
        for side, other in (pair, pair[::-1]):
            if words := list(_words(*other)):
                name, choices = _closed_list(design, book, *side)
                for word in (word for word in words if choices and word not in choices):
                    yield Fault("", f"{quote(word)} is no value of {name}", suggest(word, choices))


def _fits(design: Design, pattern: str) -> bool:
    """Whether it matches a path, or might in a game that had the unit or section."""
    head = pattern.partition(".")[0]
    if pattern in design or head in design.absent or lacks_section(design, head):
        return True
    absent = (f"{unit}.{field}" for unit in design.absent for field in design.schema.fields)
    return bool(matching(design.values, pattern) or matching(absent, pattern))


def _nearest(design: Design, pattern: str) -> str:
    globs = (f"*.{field}" for field in design.schema.fields)
    hint = suggest(pattern, (*design.values, *globs, *(f"{unit}.*" for unit in design.units)))
    return hint if hint.startswith("Did") else "Use a path that `balance sources` lists, or a glob."


def _compared(claim: Claim) -> Iterator[tuple[_Side, _Side]]:
    texts = (claim.value, *(claim.limits if claim.quoted is None else ()))
    formulas = [parse(text) for text in texts if text]
    if claim.test == "equals":
        value, limit = formulas
        yield (value, value.tree), (limit, limit.tree)
    # Only a formula with quotes in it can hold a word.
    for formula in (one for one in formulas if '"' in one.text or "'" in one.text):
        for node in ast.walk(formula.tree):
            if isinstance(node, ast.Compare):
                yield from pairwise((formula, side) for side in (node.left, *node.comparators))


def _words(formula: Formula, node: ast.expr) -> Iterator[str]:
    for part in node.elts if isinstance(node, ast.List) else [node]:
        if isinstance(part, ast.Name) and part.id.startswith("text"):
            yield formula.slots[part.id]


def _closed_list(
    design: Design, book: Book, formula: Formula, node: ast.expr
) -> tuple[str, list[str]]:
    """The stat or rule that one side reads, and its words if it has a closed list of them."""
    match node:
        case ast.GeneratorExp(item):
            return _closed_list(design, book, formula, item)
        case ast.Call(ast.Name(slot), [inner]) if formula.slots[slot] == "distinct":
            return _closed_list(design, book, formula, inner)
        case ast.Call(ast.Name(slot), [inner]) if formula.slots[slot] == "choices":
            name = "." + "".join(_words(formula, inner))
        case ast.Name(slot) if slot.startswith("name"):
            name = formula.slots[slot]
        case _:
            return "", []
    head, _, field = name.partition(".")
    if name in design.rule_paths:
        choices = legal_range(design, name).choices
    elif field in design.schema.fields and (head not in book.subjects or design.find_unit(head)):
        name, choices = field, field_range(design, field).choices
    else:
        choices = ()
    return name, [choice for choice in choices if isinstance(choice, str)]
