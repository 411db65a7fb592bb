"""A fight as a designer asks for it: two sides, conditions, support and turns."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from balance.combat.outcome import SIDES, Side
from balance.combat.system import has_tactics
from balance.design.design import Design, as_id
from balance.design.errors import Fault, Misfit, at, bad_input, quote, unknown, whole
from balance.design.numbers import plural

MAX_SIDE = 1000
MAX_TURNS = 1000

Words = str | Iterable[str]

_ENTRY = re.compile(
    r"""(?:(?P<count>-?\d{1,9})(?:\s*[x×*])?\s+)?
        (?P<unit>.+?)
        (?:\s*@\s*(?P<hits>-?\d{1,9}))?
        (?P<from_sea>\s+from\s+(?:the\s+)?sea)?""",
    re.VERBOSE | re.DOTALL,
)


@dataclass(frozen=True)
class Fighter:
    """One unit in a fight. `hits` is None unless it starts damaged."""

    unit: str
    hits: int | None = None
    from_sea: bool = False


@dataclass(frozen=True)
class Fight:
    """The support shells for `bombard` turns, in the last of which the attack begins.

    The attackers withdraw at `retreat` units or fewer, or when that is "best". The last
    `second_wave` of them attack only if the others fail. Those in `submerge` do when they may.
    """

    attackers: tuple[Fighter, ...]
    defenders: tuple[Fighter, ...]
    when: tuple[str, ...] = ()
    support: tuple[Fighter, ...] = ()
    turns: int | None = None
    losses_given: bool = False
    bombard: int = 1
    losses_engine: bool = False
    retreat: int | Literal["best"] | None = None
    keep_land: bool = False
    submerge: tuple[Side, ...] = ()
    second_wave: int = 0

    @property
    def waves(self) -> tuple[tuple[Fighter, ...], ...]:
        if not self.second_wave:
            return (self.attackers,)
        return self.attackers[: -self.second_wave], self.attackers[-self.second_wave :]

    def side(self, side: Side) -> tuple[Fighter, ...]:
        return self.attackers if side == "attacker" else self.defenders

    def title(self, design: Design) -> str:
        attackers = ", then ".join(side_name(design, wave) for wave in self.waves)
        title = f"{attackers} against {side_name(design, self.defenders)}"
        title += f" ({', '.join(self.when)})" if self.when else ""
        title += f", supported by {side_name(design, self.support)}" if self.support else ""
        turn = design.system.terms.turn
        title += f" for {plural(self.bombard, turn)}" if self.bombard > 1 else ""
        title += f", over {plural(self.turns, turn)}" if self.turns else ""
        if self.retreat:
            few = "when that is best" if self.retreat == "best" else f"at {self.retreat} left"
            title += f", retreating {few}"
        title += ", keeping a land unit" if self.keep_land else ""
        divers = " and ".join(f"{side}s" for side in self.submerge)
        return title + (f", {divers} submerging" if divers else "")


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
    retreat: int | str | None = None,
    keep_land: bool = False,
    submerge: str | None = None,
    second_wave: Words = (),
) -> Fight:
    """Resolve every name. A side reads like "3 infantry, armour@4", the last being on 4 hits."""
    turns = None if turns is None else whole("turns", turns, 1, MAX_TURNS)
    if losses not in (None, "given", "engine"):
        raise unknown("order of loss", str(losses), ["given", "engine"], "losses")
    sides = {}
    for place, words in {
        "attackers": attackers,
        "defenders": defenders,
        "support": support,
        "second_wave": second_wave,
    }.items():
        with at(place):
            sides[place] = read_side(design, words)
            if not sides[place] and place in ("attackers", "defenders"):
                raise bad_input("", "no unit is named", f"Name one, as in {design.units[0]}.")
            if place in ("defenders", "support") and any(one.from_sea for one in sides[place]):
                raise bad_input("", "only attackers come from the sea", 'Leave out "from sea".')
    if len(sides["attackers"]) + len(sides["second_wave"]) > MAX_SIDE:
        raise bad_input("second_wave", "the side is too large", f"Use {MAX_SIDE:,} units in all.")
    fight = Fight(
        sides["attackers"] + sides["second_wave"],
        sides["defenders"],
        read_conditions(design, when),
        sides["support"],
        turns,
        losses_given=losses == "given",
        losses_engine=losses == "engine",
        retreat=_read_retreat(retreat),
        keep_land=bool(keep_land),
        submerge=_read_submerge(submerge),
        second_wave=len(sides["second_wave"]),
    )
    if not has_tactics(design.system):
        _refuse_tactics(fight, asks_retreat=retreat is not None)
    return fight


def _read_retreat(retreat: int | str | None) -> int | Literal["best"] | None:
    if isinstance(retreat, str):
        if retreat.strip().lower() == "best":
            return "best"
        if not re.fullmatch(r"\s*-?[0-9]{1,9}\s*", retreat):
            cause = f'{quote(retreat)} is neither a number of units nor "best"'
            raise bad_input("retreat", cause, "Use 2 to withdraw when 2 or fewer are left.")
        retreat = int(retreat)
    return None if retreat is None else whole("retreat", retreat, 0, MAX_SIDE) or None


def _read_submerge(submerge: str | None) -> tuple[Side, ...]:
    if submerge is None:
        return ()
    who = str(submerge).strip().lower().removesuffix("s")
    if sides := tuple(side for side in SIDES if who in (side, "both")):
        return sides
    raise unknown("side", str(submerge), ["attackers", "defenders", "both"], "submerge")


def _refuse_tactics(fight: Fight, *, asks_retreat: bool) -> None:
    asked = {
        "retreat": (asks_retreat, "retreat"),
        "keep_land": (fight.keep_land, "choice of keeping a land unit"),
        "submerge": (fight.submerge, "choice of submerging"),
        "second_wave": (fight.second_wave, "second wave"),
        "losses": (fight.losses_engine, "order of loss from TripleA's engine"),
        "attackers": (any(one.from_sea for one in fight.attackers), 'units "from sea"'),
    }
    for place, (given, what) in asked.items():
        if given:
            hint = "Leave it out: it is for stack battles, such as a TripleA map's."
            raise bad_input(place, f"this game's fights have no {what}", hint)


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
    unit = design.find_unit(name) or singular or design.unit(name)
    return count, Fighter(unit, hits, from_sea=bool(match["from_sea"]))


def _hits(design: Design, count: int) -> str:
    word = design.system.terms.hits
    return plural(count, word.removesuffix("s"), word)


def side_name(design: Design, side: tuple[Fighter, ...]) -> str:
    parts = []
    for fighter, group in groupby(side):
        count = len(list(group))
        name = f"{count} × {design.name(fighter.unit)}" if count > 1 else design.name(fighter.unit)
        name += f" on {_hits(design, fighter.hits)}" if fighter.hits else ""
        parts.append(f"{name} from sea" if fighter.from_sea else name)
    return ", ".join(parts)
