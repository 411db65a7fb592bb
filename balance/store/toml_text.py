"""Writing TOML. It is spelt here since tomlkit takes seconds over a large map."""

import json
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

_BARE = re.compile(r"[A-Za-z0-9_-]+")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


def key(*parts: str) -> str:
    """
    >>> print(key("scout", "*"))
    scout."*"
    """
    return ".".join(part if _BARE.fullmatch(part) else _one_line(part) for part in parts)


def value(item: Any) -> str:
    """A mapping is written inline, and text of several lines as it reads.

    >>> print(value({"least": 1, "others": ["a", True]}))
    { least = 1, others = ["a", true] }
    """
    if isinstance(item, Mapping):
        return f"{{ {', '.join(f'{key(name)} = {value(one)}' for name, one in item.items())} }}"
    if isinstance(item, list | tuple):
        return f"[{', '.join(map(value, item))}]"
    if isinstance(item, Decimal):
        return format(item, "f")
    if isinstance(item, str) and "\n" in item and not _CONTROL.search(item):
        escaped = item.replace("\\", "\\\\").replace('"""', '""\\"')
        return f'"""\n{escaped}"""'
    return _one_line(item)


def document(tables: Mapping[str, Any]) -> str:
    """Each mapping is a table under its own header. One that is empty is left out."""
    return "\n".join(_tables((), tables))


def _tables(path: tuple[str, ...], table: Mapping[str, Any]) -> Iterator[str]:
    inner = {name: one for name, one in table.items() if isinstance(one, Mapping)}
    lines = [f"{key(name)} = {value(one)}\n" for name, one in table.items() if name not in inner]
    if lines:
        yield "".join([f"[{key(*path)}]\n", *lines] if path else lines)
    for name, one in inner.items():
        yield from _tables((*path, name), one)


def _one_line(item: Any) -> str:
    # JSON's strings, numbers and booleans are TOML's too, but for the delete character.
    return json.dumps(item, ensure_ascii=False).replace("\x7f", "\\u007f")
