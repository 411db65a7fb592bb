"""Which starter rules suit a table's columns, and a starter rewritten to read them by name."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil
from statistics import median
from typing import Any

from balance.design.design import as_id
from balance.design.features import Features
from balance.design.own_stats import MOST, NUMBERS
from balance.formats.table import stat_words
from balance.formats.table.columns import words_of
from balance.formats.table.grid import key
from balance.formats.table.own_columns import StatCells, entry
from balance.formats.table.rule_file import RuleFile
from balance.store.starters import starters

Table = Mapping[str, StatCells]

RACE, BLOWS = "attack-against-defence", "damage-minus-armour"
# One hit a round is no model of a game with more hits than this, and is slow to solve.
_LONGEST_RACE = 50
# What goes from a script when the table has no such column.
_WITHOUT = {
    "accuracy": (r" and chance\(striker\.accuracy\)", ""),
    "armour": (r" - [\w\[\]]+\.armour", ""),
    "damage": (r"(?<=-= )max\(1, \w+\.damage\)$", "1"),
}
_HARM = re.compile(r"(?<=-= max\(1, )(?!round)(.*)(?=\)$)", re.MULTILINE)
_ROLLED = ("attack", "damage")


@dataclass(frozen=True)
class Fit:
    """`columns` has the table's stat for each of the rule's that it has. `missing` are needed too.

    The `unsuited` have cells that the rule cannot take, and those with `slips` have a stray word.
    """

    rule: RuleFile
    columns: Mapping[str, str]
    missing: tuple[str, ...]
    unsuited: tuple[str, ...]
    slips: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.rule.file.stem

    def reads(self, table: Table) -> str:
        """As in "Attack, and Defence as armour"."""
        headers = {stat: table[column].header for stat, column in self.columns.items()}
        return ", ".join(h if key(h) == key(s) else f"{h} as {s}" for s, h in headers.items())


def fit(rule: RuleFile, table: Table, chosen: Collection[str] = ()) -> Fit:
    """`chosen` are the stats that the user has named, which nothing else stands in for."""
    stats, found = [stat for stat in rule.reads if stat != "hits"], dict[str, str]()
    prefers_damage = "damage" not in stats and "attack" not in chosen
    for stat in sorted(stats, key=lambda one: (one not in table, one not in rule.needs)):
        free = [column for column in table if column not in (*found.values(), "hits")]
        words = _words_for(stat, rule, prefers_damage)
        named = [column for word in words for column in free if key(column) == word]
        named += _longer_names(stat, words, free) if stat in rule.needs else []
        suited = [column for column in named if _suits(rule, stat, table[column], table)]
        if suited or (named and stat in rule.needs):
            found[stat] = (suited or named)[0]
    unsuited = [s for s, column in found.items() if not _suits(rule, s, table[column], table)]
    for stat in (stat for stat in unsuited if _can_do_without(rule, stat)):
        del found[stat]
    if "cooldown" in found and "damage" in found:
        armed, timed = (table[found[stat]].numbers for stat in ("damage", "cooldown"))
        unsuited += ["cooldown"] * any(armed[unit] and not timed.get(unit) for unit in armed)
    missing = [s for s in rule.needs if s not in (*found, "hits") and not _can_do_without(rule, s)]
    slips = [
        stat
        for stat, column in found.items()
        if rule.stats[stat]["kind"] in (*NUMBERS, "dice")
        and table[column].kind != "dice"
        and len(table[column].numbers) < len(table[column].texts)
    ]
    ordered = {stat: found[stat] for stat in rule.stats if stat in found}
    return Fit(rule, ordered, (*missing,), (*(s for s in unsuited if s in found),), (*slips,))


def _words_for(stat: str, rule: RuleFile, prefers_damage: bool) -> Sequence[str]:
    if stat == "damage" and "attack" in rule.reads:
        return stat_words.DAMAGE
    if stat == "damage" and "toughness" in rule.reads:
        return (*stat_words.DAMAGE, "d")
    if stat == "attack" and prefers_damage:
        return stat_words.MEANINGS["damage"]
    return (key(stat), *stat_words.MEANINGS.get(stat, ()))


def _longer_names(stat: str, words: Sequence[str], columns: Sequence[str]) -> list[str]:
    """Such as "Melee attack" or "Base armour"."""
    if stat not in ("attack", "damage", "armour", "defence", "cooldown"):
        return []
    plain = {stat, *(word for one in stat_words.ONE_WORD[:4] for word in one)} & {*words}
    parts = {column: set(words_of(column)) for column in columns}
    return [c for c in columns if parts[c] & plain and not parts[c] & stat_words.ASIDES]


def _can_do_without(rule: RuleFile, stat: str) -> bool:
    return stat in _WITHOUT and f".{stat}" not in re.sub(*_WITHOUT[stat], rule.scripts, flags=re.M)


def _suits(rule: RuleFile, stat: str, its: StatCells, table: Table) -> bool:
    wanted, numbers = rule.stats[stat], list(its.numbers.values())
    if wanted["kind"] not in (*NUMBERS, "dice"):
        return _suits_words(rule, stat, its, table)
    if its.kind == "dice":
        return wanted["kind"] == "dice" or (stat in _ROLLED and _can_be_rolled(rule, stat))
    if not its.texts or not its.is_numeric or its.kind == "flag":
        return False
    if wanted["kind"] == "dice" and (its.kind != "number" or _has_fractions(its)):
        return False
    if wanted["kind"] != "percent" and its.number_kind == "percent":
        return False
    if wanted["kind"] == "whole" and _has_fractions(its) and not _is_harm(rule, stat):
        return False
    numbers += [0] * (its.has_gaps and "default" not in wanted)
    scale = 100 if _is_out_of_100(wanted, its) else 1
    least, most = wanted.get("least", -MOST) * scale, wanted.get("most", MOST) * scale
    return all(least <= number <= most for number in numbers)


def _suits_words(rule: RuleFile, stat: str, its: StatCells, table: Table) -> bool:
    kind, words = rule.stats[stat]["kind"], set(map(as_id, its.texts.values()))
    if its.texts and its.kind != kind and (its.kind, kind) != ("word", "words"):
        return False
    if re.search(rf"(striker|target)\[\w+\.{stat}\]", rule.scripts):
        is_filled = not its.has_gaps or "default" in rule.stats[stat]
        return is_filled and all(word in table and table[word].kind in NUMBERS for word in words)
    for name in re.findall(rf"(\w+)\[\w+\.{stat}\]", rule.scripts):
        keys = {path.split(".")[2] for path in rule.values if path.startswith(f"tables.{name}.")}
        return "default" in keys or words <= keys
    return True


def _is_harm(rule: RuleFile, stat: str) -> bool:
    """Whether it is in the sum for a blow's harm, which can be rounded."""
    return any(f".{stat}" in harm for harm in _HARM.findall(rule.scripts))


def _can_be_rolled(rule: RuleFile, stat: str) -> bool:
    return f".{stat}" not in _HARM.sub("", rule.scripts)


def _has_fractions(its: StatCells) -> bool:
    return any(type(number) is float for number in its.numbers.values())


def _is_out_of_100(wanted: Mapping[str, Any], its: StatCells) -> bool:
    """Whether chances are written as 85. Smaller numbers may be rolls or bonuses."""
    is_chance = wanted["kind"] == "percent" and its.number_kind == "number"
    return is_chance and median([*its.numbers.values()] or [0]) > 20


def fits(features: Features, table: Table, chosen: Collection[str] = ()) -> list[Fit]:
    """The starters that can play on the table, the nearest first."""
    found = (fit(RuleFile.named(features, name), table, chosen) for name in starters())
    sound = [one for one in found if one.columns and not (one.missing or one.unsuited)]
    sound = [one for one in sound if one.name != RACE or _is_short_race(one, table)]

    def nearness(one: Fit) -> tuple[int, bool, bool, bool]:
        is_defence = key(one.columns.get("defence", "")) not in stat_words.ARMOUR
        is_race = one.name == RACE and is_defence
        is_blows = one.name == BLOWS and key(one.columns["attack"]) not in stat_words.STRENGTH
        needed = [stat for stat in one.columns if stat in one.rule.needs]
        return len(needed), is_race, is_blows, "strength" in needed

    return sorted(sound, key=nearness, reverse=True)


def _is_short_race(one: Fit, table: Table) -> bool:
    hits = max(table["hits"].numbers.values(), default=1) if "hits" in table else 1
    return hits <= _LONGEST_RACE * _typical(table, one.columns.get("damage"))


def _typical(table: Table, stat: str | None) -> float:
    """The middle of a column, and at least 1. Dice count as 4."""
    its = table.get(stat or "")
    if its and its.kind == "dice":
        return 4
    return max(1, median(its.numbers.values())) if its and its.numbers else 1


def assumed_hits(one: Fit | None, table: Table) -> int:
    """For a table without hits: what the rule was written for, or else three middling blows."""
    if one and "hits (100 " in one.rule.text:
        return 100
    if not one or one.name == RACE or "hits (or wounds" in one.rule.text:
        return 1
    harm = next((one.columns[s] for s in (*_ROLLED, "might") if s in one.columns), None)
    return ceil(3 * _typical(table, harm)) if harm else 1


def fitted(one: Fit, table: Table) -> RuleFile:
    """The starter, reading the table's columns under their own names."""
    rule, script = one.rule, one.rule.values["combat.round"]
    for stat in (s for s in rule.reads if s not in one.columns and _can_do_without(rule, s)):
        script = re.sub(*_WITHOUT[stat], script, flags=re.MULTILINE)
    forms, stats = {}, {}
    for stat, name, form, declared in _readings(one, table, script):
        forms[stat], stats[name] = form, declared
        if stat in one.columns and declared["kind"] == "number" != rule.stats[stat]["kind"]:
            script = _HARM.sub(r"round(\1)", script) if _is_harm(rule, stat) else script
    script = re.sub(
        r"(?<![.\w])(\w+(?:\[0\])?)\.(\w+)",
        lambda m: forms[m[2]].format(m[1]) if m[2] in forms and m[1] != "combat" else m[0],
        script,
    )
    text = rule.text.replace(rule.values["combat.round"], script)
    if "hits" in table and "combat.least" in rule.values:
        text = _to_scale(text, rule, _typical(table, "hits") / 100)
    return replace(rule, text=text, values={**rule.values, "combat.round": script}, stats=stats)


def _readings(one: Fit, table: Table, script: str) -> Iterator[tuple[str, str, str, Any]]:
    """Each stat of the rule, its name in the game, how a script reads it, and its entry."""
    for stat, wanted in one.rule.stats.items():
        if stat in one.columns:
            name, its = one.columns[stat], table[one.columns[stat]]
            declared, form = dict(wanted), f"{{}}.{name}"
            if name != stat:
                declared["says"] = entry(name, its)["says"]
            if its.kind == "dice" != wanted["kind"]:
                declared, form = {"says": declared["says"], "kind": "dice"}, f"roll({form})"
            elif _is_out_of_100(wanted, its):
                scaled = {k: int(100 * wanted[k]) for k in ("most", "default") if k in wanted}
                declared, form = declared | scaled | {"kind": "number"}, f"{form} / 100"
            elif wanted["kind"] == "whole" and _has_fractions(its) and stat not in one.unsuited:
                declared["kind"] = "number"
            yield stat, name, form, declared
        elif f".{stat}" in script:
            # The table may have a column of this name that means something else.
            name = f"assumed_{stat}" if stat in table else stat
            says = {"says": f"assumed {wanted['says']}"} if stat in table else {}
            yield stat, name, f"{{}}.{name}", {**wanted, **says}


def _to_scale(text: str, rule: RuleFile, scale: float) -> str:
    """Damage that is written for 100 hits, for units with far more or fewer."""
    if 0.5 <= scale <= 2:
        return text
    for bound in ("least", "most"):
        old = rule.values[f"combat.{bound}"]
        text = text.replace(f"\n{bound} = {old}", f"\n{bound} = {ceil(old * scale)}")
    return text
