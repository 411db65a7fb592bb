"""The values that a path may legally take, read from the same models that validate it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from balance.design.design import Design
from balance.design.schema import Record


@dataclass(frozen=True)
class Range:
    """Whole numbers from `least` to `most`, or else a closed list of `choices`.

    `kind` is its JSON type, and it is `optional` if it may be null. With `is_text`, any words do.
    """

    least: int | None = None
    most: int | None = None
    choices: tuple[Any, ...] = ()
    kind: str = ""
    is_list: bool = False
    optional: bool = False
    is_text: bool = False


def legal_range(design: Design, path: str) -> Range:
    """For a list, this is the range of its items."""
    if path in design.rule_paths:
        return model_range(design.schema.rules, tuple(path.split(".")))
    return field_range(design, path.partition(".")[2])


def dials(design: Design, *sections: str) -> tuple[str, ...]:
    """The numbers and formulas in some sections of the rules, and the switches of `[combat]`."""

    def is_tuned(path: str) -> bool:
        if isinstance(design.values[path], str):
            return not path.endswith(".says") and not legal_range(design, path).choices
        kind = type(design.values[path])
        return kind in (int, float) or (kind is bool and path.startswith("combat."))

    return tuple(p for p in design.rule_paths if p.partition(".")[0] in sections and is_tuned(p))


def field_range(design: Design, field: str) -> Range:
    return model_range(design.schema.unit, design.schema.fields[field])


@lru_cache(maxsize=4096)
def _json_schema(model: type[Record]) -> dict[str, Any]:
    return model.model_json_schema()


@lru_cache(maxsize=4096)
def model_range(model: type[Record], keys: tuple[str, ...]) -> Range:
    root = node = _json_schema(model)
    for key in keys:
        node = _resolved(root, node)
        node = node.get("properties", {}).get(key) or _any_value(node)
    optional = {"type": "null"} in node.get("anyOf", ())
    node = _resolved(root, node)
    is_list, node = "items" in node, _resolved(root, node.get("items", node))
    kind = node.get("type", "")
    choices = (False, True) if kind == "boolean" else tuple(node.get("enum", ()))
    is_text = kind == "string" and not choices and not node.keys() & {"pattern", "const"}
    least, most = node.get("minimum"), node.get("maximum")
    return Range(least, most, choices, kind, is_list, optional, is_text)


def _any_value(table: dict[str, Any]) -> Any:
    """The schema of every entry in a table whose keys the user names."""
    patterns = table.get("patternProperties", {}).values()
    entry = next(iter(patterns), None) or table.get("additionalProperties")
    return entry if isinstance(entry, dict) else {}


def _resolved(root: dict[str, Any], node: dict[str, Any]) -> Any:
    node = node.get("anyOf", [node])[0]
    return root["$defs"][node["$ref"].rpartition("/")[2]] if "$ref" in node else node
