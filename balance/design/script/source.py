"""From a script's text to a syntax tree.

Python's parser sees only the script's shape: every name, number and text is masked by letters. So
`75%`, `x^2` and `unit.def` can be read, and a decimal keeps its exact value.
"""

import ast
import keyword
import re
from fractions import Fraction
from itertools import accumulate
from textwrap import dedent
from typing import Any

from gmpy2 import mpq

from balance.design.errors import BadInput, Fault, quote
from balance.design.script.limits import MAX_DEPTH, MAX_LENGTH

_NUMBER = r"(?:[0-9]{1,60}(?:\.[0-9]{0,60})?|\.[0-9]{1,60})(?:[eE][-+]?[0-9]{1,3})?(?![\w.])%?"
_TOKEN = re.compile(
    rf"""(?P<comment>\#[^\n]*)
      | (?P<text>"[^"\n]*"|'[^'\n]*')
      | (?P<number>(?<![\w.\])]){_NUMBER})
      | (?P<word>\w+)
      | (?P<sign>[-+*/()<>\[\]=!,.:;\n\t ])
      | (?P<other>.)""",
    re.VERBOSE,
)
_SIGNS = {"^": "**", "×": "*", "−": "-", "≤": "<=", "≥": ">=", "≠": "!=", "\xa0": " "}
_TRUTHS = {"True": True, "true": True, "False": False, "false": False}
_CHARACTERS = {
    "%": "A percentage is 75%, or x / 100. For a remainder, write a - b * (a // b).",
    "\"'": "Close the quotes on the same line.",
    "“”\u2018’": 'Use straight quotes, as in "forest".',
    "{}": "Put a block on indented lines after a colon, and a lookup under [tables].",
    "&|": 'Write "and" or "or".',
    "\\": "To go on to the next line, put the expression in brackets.",
}


def line_fault(line: int, cause: str, suggestion: str) -> BadInput:
    return BadInput(Fault(f"line {line}", cause, suggestion, {"line": line}))


class ScriptText:
    """A script's `tree`, in which names and values are the designer's own again."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            line = text.count("\n", 0, MAX_LENGTH) + 1
            raise line_fault(line, f"the script is over {MAX_LENGTH:,} characters", "Shorten it.")
        self.text = dedent(text.replace("\r\n", "\n"))
        # For each character of the masked script, its place in the text.
        self._places: list[int] = []
        masked = self._masked()
        self._starts = [0, *accumulate(len(line) + 1 for line in masked.split("\n"))]
        try:
            self.tree = ast.parse(masked)
        except SyntaxError as error:
            raise self._syntax_fault(error) from None
        except (RecursionError, MemoryError):
            raise too_deep(1) from None
        self._unmask(self.tree, 0, 1)

    def span(self, node: Any) -> tuple[int, int]:
        first = self._starts[node.lineno - 1] + node.col_offset
        last = self._starts[node.end_lineno - 1] + node.end_col_offset - 1
        return self._places[first], self._places[last] + 1

    def written(self, node: ast.AST) -> str:
        """A part of the script as it was typed, on one line."""
        start, end = self.span(node)
        return one_line(self.text[start:end])

    def _masked(self) -> str:
        parts = []
        for match in _TOKEN.finditer(self.text):
            part = self._mask(match)
            parts.append(part)
            self._places += [min(match.start() + n, match.end() - 1) for n in range(len(part))]
        return "".join(parts)

    def _mask(self, match: re.Match[str]) -> str:
        kind, token, start = match.lastgroup, match.group(), match.start()
        if kind == "comment":
            return ""
        if kind == "sign" or token in _SIGNS:
            return _SIGNS.get(token, token)
        before = self.text[start - 1 : start]
        if kind == "other":
            advice = next((say for signs, say in _CHARACTERS.items() if token in signs), None)
            cause = f"{quote(token)} is not allowed here"
            raise line_fault(self._line_at(start), cause, advice or "Remove it.")
        if keyword.iskeyword(token) and token not in _TRUTHS and before != ".":
            return token
        # The space keeps a text apart from a word that touches it.
        return "x" * len(token) + ("" if kind == "word" else " ")

    def _line_at(self, place: int) -> int:
        return self.text.count("\n", 0, place) + 1

    def _syntax_fault(self, error: SyntaxError) -> BadInput:
        lines = self.text.split("\n")
        line = min(error.lineno or 1, len(lines))
        typed, says = lines[line - 1].strip(), error.msg
        if "too many" in says:
            return too_deep(line)
        if isinstance(error, IndentationError):
            advice = "Indent the lines under each colon, and a block's lines all alike."
            return line_fault(line, "its indentation is wrong", advice)
        if re.search("never closed|unmatched|does not match", says):
            return line_fault(line, "its brackets do not match", "Close each one that is opened.")
        if re.match(r"else\s+if\b", typed):
            advice = 'Write "elif".'
        elif re.match(r"(if|elif|else|for|def)\b[^:]*$", typed):
            advice = "End the line with a colon."
        elif "'=='" in says:
            advice = "Compare with ==, and set a name with =."
        elif re.search("![^=]", typed):
            advice = 'Write "not" in place of "!".'
        else:
            advice = "Look for a missing value, operator or comma. A comment starts with #."
        return line_fault(line, f"cannot read {quote(typed)}", advice)

    def _unmask(self, node: Any, depth: int, line: int) -> Any:
        line = getattr(node, "lineno", line)
        if depth > MAX_DEPTH:
            raise too_deep(line)
        if isinstance(node, ast.Name):
            return ast.copy_location(self._atom(node), node)
        for field, part in ast.iter_fields(node):
            if isinstance(part, ast.AST):
                setattr(node, field, self._unmask(part, depth + 1, line))
            elif isinstance(part, list):
                part[:] = [
                    self._unmask(one, depth + 1, line) if isinstance(one, ast.AST) else one
                    for one in part
                ]
        if isinstance(node, ast.Attribute):
            end = self.span(node)[1]
            node.attr = self.text[end - len(node.attr) : end]
        elif isinstance(node, ast.FunctionDef):
            node.name = self.written(node).removeprefix("def").lstrip()[: len(node.name)]
        elif isinstance(node, ast.arg):
            node.arg = self.written(node)[: len(node.arg)]
        return node

    def _atom(self, node: ast.Name) -> ast.expr:
        start, end = self.span(node)
        token = self.text[start:end]
        value: Any
        if re.fullmatch("\"[^\"]*\"|'[^']*'", token):
            value = token[1:-1]
        elif re.fullmatch(_NUMBER, token):
            value = _number(token)
        elif token in _TRUTHS:
            value = _TRUTHS[token]
        elif re.fullmatch(r"\w+", token) and not token[0].isdigit():
            return ast.Name(token, node.ctx)
        else:
            dice = re.fullmatch(r"[0-9]+[dD][0-9]+", token)
            advice = f'Write roll("{token}").' if dice else "Put an operator between two values."
            raise line_fault(node.lineno, f"cannot read {quote(token)}", advice)
        return ast.Constant(value)


def too_deep(line: int) -> BadInput:
    return line_fault(line, f"it nests more than {MAX_DEPTH} deep", "Split it into steps.")


def one_line(text: str) -> str:
    return " ".join(
        "".join(m.group() for m in _TOKEN.finditer(text) if m.lastgroup != "comment").split()
    )


def _number(token: str) -> Any:
    value = mpq(Fraction(token.rstrip("%"))) / (100 if token.endswith("%") else 1)
    return int(value) if value.denominator == 1 else value
