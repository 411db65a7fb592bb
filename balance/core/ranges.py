"""The values that a path may legally take, read from the same models that validate it."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from balance.core.design import Design
from balance.core.schema import Record


@dataclass(frozen=True)
class Range:
    """Whole numbers from `least` to `most`, or else a closed list of `choices`."""

    least: int | None = None
    most: int | None = None
    choices: tuple[Any, ...] = ()


def legal_range(design: Design, path: str) -> Range:
    """For a list, this is the range of its items."""
    if path in design.rule_paths:
        return _range(design.schema.rules, tuple(path.split(".")))
    return field_range(design, path.partition(".")[2])


def field_range(design: Design, field: str) -> Range:
    return _range(design.schema.unit, design.schema.fields[field])


@cache
def _json_schema(model: type[Record]) -> dict[str, Any]:
    return model.model_json_schema()


@cache
def _range(model: type[Record], keys: tuple[str, ...]) -> Range:
    root = node = _json_schema(model)
    for key in keys:
        node = _resolved(root, node)
        node = node.get("properties", {}).get(key) or _any_value(node)
    node = _resolved(root, node)
    node = _resolved(root, node.get("items", node))
    if node.get("type") == "boolean":
        return Range(choices=(False, True))
    return Range(node.get("minimum"), node.get("maximum"), tuple(node.get("enum", ())))


def _any_value(table: dict[str, Any]) -> Any:
    """The schema of every entry in a table whose keys the user names."""
    patterns = table.get("patternProperties", {}).values()
    return next(iter(patterns), None) or table.get("additionalProperties") or {}


def _resolved(root: dict[str, Any], node: dict[str, Any]) -> Any:
    node = node.get("anyOf", [node])[0]
    return root["$defs"][node["$ref"].rpartition("/")[2]] if "$ref" in node else node
