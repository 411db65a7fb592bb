"""What a game's scripts read, told from their text."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from balance.design.design import Design, as_id
from balance.design.script import Mentions, mentions, parse

SCRIPTS = ("combat.opening", "combat.round")
_ATTACKS = ("attack", "atk", "damage", "dmg", "might", "power", "strength")


def mentioned(rules: Mapping[str, Any], rule_paths: tuple[str, ...]) -> list[Mentions]:
    """What each of a game's scripts names."""
    return [_mentions(rules[path], rule_paths) for path in SCRIPTS if rules[path].strip()]


@lru_cache(maxsize=64)
def _mentions(text: str, rule_paths: tuple[str, ...]) -> Mentions:
    return mentions(parse(text), rule_paths)


def stats_read(design: Design) -> list[str]:
    """Those that a script names, and then those that it may reach by a word, as `target[type]`."""
    found = mentioned(design.values, design.rule_paths)
    names = [as_id(stat) for one in found for stat in one.stats]
    if any(one.stats_by_word for one in found):
        used = (v for path, v in design.values.items() if not path.startswith("stats."))
        names += _words(used)
    by_id = {as_id(name): name for name in design.schema.fields}
    return [by_id[name] for name in dict.fromkeys(names) if name in by_id]


def _words(values: Iterable[Any]) -> Iterator[str]:
    """Each word, and each quoted word in a script."""
    for value in dict.fromkeys(values):
        for text in value if isinstance(value, tuple) else [value]:
            if isinstance(text, str):
                yield from map(as_id, (text, *re.findall(r"""["'](\w[\w ]*)["']""", text)))


def attack_stat(design: Design, attacker: str, defender: str) -> str:
    """A script does not say which stat is the attack, so this is the likeliest that it reads."""
    found = mentioned(design.values, design.rule_paths)
    numbers = design.stats.keys() - {"hits", "cost"}
    named = [stat for one in found for stat in one.stats if stat in numbers]
    if attacks := [stat for word in _ATTACKS for stat in named if word in stat.split("_")]:
        return attacks[0]
    if any(one.stats_by_word for one in found):
        words = _words(design.values[f"{defender}.{stat}"] for stat in design.schema.fields)
        if against := next((word for word in words if word in numbers), None):
            return against
    return next((stat for stat in named if design.values[f"{attacker}.{stat}"]), "hits")
