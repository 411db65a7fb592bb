"""LaTeX as inline SVG that takes the page's text colour and needs no font."""

import re
from functools import lru_cache
from typing import Any

from balance.render.blocks import Maths

MAX_LINES = 5
_LINE_WIDTH = 74


@lru_cache(maxsize=512)
def svg(latex: str, *, inline: bool = False) -> str:
    import ziamath

    # Plain paths: shared glyph ids would collide between formulas on one page.
    before, ziamath.config.svg2 = ziamath.config.svg2, False
    try:
        formula = ziamath.Latex(latex, size=16 if inline else 18, inline=inline)
        drawn = str(formula.svg())
    finally:
        ziamath.config.svg2 = before
    drawn = re.sub(r' xmlns(:\w+)?="[^"]*"', "", drawn).replace('"black"', '"currentColor"')
    drop = f"vertical-align:{formula.getyofst():.1f}px"
    return drawn.replace("<svg", f'<svg fill="currentColor" style="{drop}"', 1)


def equation(name: str, expression: Any) -> Maths:
    """`name = expression`, broken between terms where it is long, and cut off where very long."""
    import sympy

    left = name if len(name) == 1 else rf"\mathrm{{{name}}}"
    text = f"{name} = {expression}"
    if not expression.is_Add:
        return Maths([f"{left} = {sympy.latex(expression)}"], text)
    terms = expression.as_ordered_terms(order="rev-lex")
    lines = [f"{left} ="]
    for index, term in enumerate(terms):
        piece = sympy.latex(term)
        piece = piece if piece.startswith("-") or not index else f"+ {piece}"
        if index and _width(lines[-1] + piece) > _LINE_WIDTH:
            if len(lines) == MAX_LINES:
                lines.append(rf"\qquad + \text{{{len(terms) - index} more terms}}")
                break
            lines.append(r"\qquad {}")
        lines[-1] += f" {piece}"
    return Maths(lines, text)


def in_pieces(name: str, expression: Any) -> tuple[tuple[str, Any], ...]:
    """A ratio too long for one line becomes N / D, whose parts can be broken between terms."""
    import sympy

    top, bottom = sympy.fraction(expression)
    if bottom == 1 or max(_width(sympy.latex(part)) for part in (top, bottom)) <= _LINE_WIDTH:
        return ((name, expression),)
    ratio = sympy.Symbol("N") / sympy.Symbol("D")
    return (name, ratio), ("N", top.expand()), ("D", bottom.expand())


def _width(latex: str) -> int:
    """Roughly how many characters wide some LaTeX is."""
    return len(re.sub(r"\\[a-z]+|[{}^_ ]", "", latex)) + latex.count("+") + latex.count("-")
