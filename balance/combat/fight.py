"""A fight as a designer asks for it: two sides, conditions, support and turns."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from balance.combat.outcome import Side
from balance.design.design import Design, as_id
from balance.design.errors import Fault, Misfit, at, bad_input, quote, unknown, whole
from balance.design.numbers import plural

MAX_SIDE = 1000
MAX_TURNS = 1000

Words = str | Iterable[str]

_ENTRY = re.compile(
    r"""(?:(?P<count>-?\d{1,9})(?:\s*[x×*])?\s+)?
        (?P<unit>.+?)
        (?:\s*@\s*(?P<hits>-?\d{1,9}))?""",
    re.VERBOSE | re.DOTALL,
)


@dataclass(frozen=True)
class Fighter:
    """One unit in a fight. `hits` is None unless it starts damaged."""

    unit: str
    hits: int | None = None


@dataclass(frozen=True)
class Fight:
    """The support shells for `bombard` turns, in the last of which the attack begins."""

    attackers: tuple[Fighter, ...]
    defenders: tuple[Fighter, ...]
    when: tuple[str, ...] = ()
    support: tuple[Fighter, ...] = ()
    turns: int | None = None
    losses_given: bool = False
    bombard: int = 1

    def side(self, side: Side) -> tuple[Fighter, ...]:
        return self.attackers if side == "attacker" else self.defenders

    def title(self, design: Design) -> str:
        title = f"{side_name(design, self.attackers)} against {side_name(design, self.defenders)}"
        title += f" ({', '.join(self.when)})" if self.when else ""
        title += f", supported by {side_name(design, self.support)}" if self.support else ""
        turn = design.system.terms.turn
        title += f" for {plural(self.bombard, turn)}" if self.bombard > 1 else ""
        return title + (f", over {plural(self.turns, turn)}" if self.turns else "")


def starting_hits(design: Design, fighter: Fighter) -> int:
    path = f"{fighter.unit}.{design.system.hits_stat}"
    if fighter.hits is None:
        return int(design[path])
    # The result does not rest on full hits, so this check leaves no read behind.
    if fighter.hits > (full := design.values[path]):
        cause = f"{design.name(fighter.unit)} has only {_hits(design, full)}"
        raise Misfit(Fault(f"{fighter.unit}@{fighter.hits}", cause, f"Use 1 to {full}."))
    return fighter.hits


def read_fight(
    design: Design,
    attackers: Words,
    defenders: Words,
    *,
    when: Words = (),
    support: Words = (),
    turns: int | None = None,
    losses: str | None = None,
) -> Fight:
    """Resolve every name. A side reads like "3 infantry, armour@4", the last being on 4 hits."""
    turns = None if turns is None else whole("turns", turns, 1, MAX_TURNS)
    if losses not in (None, "given"):
        raise unknown("order of loss", str(losses), ["given"], "losses")
    sides = {}
    for place, words in {
        "attackers": attackers,
        "defenders": defenders,
        "support": support,
    }.items():
        with at(place):
            sides[place] = read_side(design, words)
            if not sides[place] and place != "support":
                raise bad_input("", "no unit is named", f"Name one, as in {design.units[0]}.")
    return Fight(
        sides["attackers"],
        sides["defenders"],
        read_conditions(design, when),
        sides["support"],
        turns,
        losses == "given",
    )


def read_conditions(design: Design, when: Words) -> tuple[str, ...]:
    """The conditions named, in the rules' order whatever order they were typed in."""
    named = [part for entry in _entries(when, "when") for part in _split(entry)]
    known = {as_id(name): name for name in design.system.conditions(design)} if named else {}
    for name in named:
        if as_id(name) not in known:
            known[as_id(name)] = _described(design, name)
    chosen = {known[as_id(name)] for name in named}
    return tuple(name for name in dict.fromkeys(known.values()) if name in chosen)


def _described(design: Design, words: str) -> str:
    """What a condition says will do for its name: a map's terrain may be called "Mt. Doom"."""
    conditions = design.system.conditions(design)
    for name, says in conditions.items():
        if as_id(says) == as_id(words):
            return name
    raise unknown("condition", words, conditions, "when")


def _entries(words: Words | None, place: str = "") -> list[str]:
    entries = [words] if isinstance(words, str) or not isinstance(words, Iterable) else [*words]
    if any(entry is not None and not isinstance(entry, str) for entry in entries):
        raise bad_input(place, f"{quote(words)} is not text", 'Write names, as in "a, b".')
    return [entry for entry in entries if entry]


def _split(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def read_side(design: Design, words: Words) -> tuple[Fighter, ...]:
    side: list[Fighter] = []
    for entry in _entries(words):
        # A name may itself hold a comma or start with a number, so try it whole first.
        for part in [entry] if design.find_unit(entry) else _split(entry):
            count, fighter = _group(design, part)
            if len(side) + count > MAX_SIDE:
                raise bad_input("", "the side is too large", f"Use {MAX_SIDE:,} units or fewer.")
            side += [fighter] * count
    return tuple(side)


def _group(design: Design, text: str) -> tuple[int, Fighter]:
    if unit := design.find_unit(text):
        return 1, Fighter(unit)
    match = _ENTRY.fullmatch(text)
    assert match
    count, hits = int(match["count"] or 1), int(match["hits"]) if match["hits"] else None
    if count < 1:
        raise bad_input("", f"{quote(text)} has no units", "Use a count of 1 or more.")
    if hits is not None and hits < 1:
        raise bad_input("", f"{quote(text)} starts destroyed", "Give it 1 hit or more.")
    name = match["unit"]
    singular = design.find_unit(re.sub("[sS]$", "", name)) if count > 1 else None
    return count, Fighter(design.find_unit(name) or singular or design.unit(name), hits)


def _hits(design: Design, count: int) -> str:
    word = design.system.terms.hits
    return plural(count, word.removesuffix("s"), word)


def side_name(design: Design, side: tuple[Fighter, ...]) -> str:
    parts = []
    for fighter, group in groupby(side):
        count = len(list(group))
        name = f"{count} × {design.name(fighter.unit)}" if count > 1 else design.name(fighter.unit)
        parts.append(name + (f" on {_hits(design, fighter.hits)}" if fighter.hits else ""))
    return ", ".join(parts)
