"""Our symbols in ASCII, for output whose encoding lacks them, as Windows-1252 lacks a minus."""

import codecs
import sys

# The name of the error handler, as in `text.encode("cp1252", IN_ASCII)`.
IN_ASCII = "balance-in-ascii"

SPELLINGS = {
    "−": "-",
    "–": "-",
    "—": "--",
    "×": "x",
    "±": "+/-",
    "²": "^2",
    "≤": "<=",
    "≥": ">=",
    "≈": "~",
    "→": "->",
    "↓": "v",
    "†": "^",
    "§": "section ",
    "·": ".",
    "•": "o",
    "…": "...",
    "’": "'",
    "½": " 1/2",
    "“": '"',
    "”": '"',
    "≠": "!=",
    "★": "*",
    "█": "#",
    "░": ".",
    "\N{NO-BREAK SPACE}": " ",
}


def _in_ascii(error: UnicodeError) -> tuple[str, int]:
    """Any other character is escaped, so that two names never print alike."""
    if not isinstance(error, UnicodeEncodeError):
        raise error
    lacking = error.object[error.start : error.end].translate(str.maketrans(SPELLINGS))
    return lacking.encode("ascii", "backslashreplace").decode(), error.end


codecs.register_error(IN_ASCII, _in_ascii)


def printable(text: str) -> str:
    """The text as standard output can take it."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, IN_ASCII).decode(encoding)
