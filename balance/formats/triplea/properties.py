"""A map's properties, and the rules of battle that they set."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, NamedTuple

from balance.design.errors import quote
from balance.formats.triplea.document import Tag, fault, whole
from balance.formats.triplea.remarks import Remarks
from balance.systems.stack.units import MAX_SIDES

AIR_SPARES_SUBS = "Air Attack Sub Restricted"
SUICIDES_HOLD_FIRE = "Defending Suicide and Munition Units Do Not Fire"
TWO_HIT_BATTLESHIP = "Two hit battleship"
JETS_ATTACK = "WW2V3 Tech Model"

_SWITCHES = {
    "lowLuck": ("Low Luck",),
    "lowLuckAA": ("Low Luck for AntiAircraft",),
    "chooseAACasualties": ("Choose AA Casualties",),
    "bestDie": ("LHTR Heavy Bombers",),
    "transportsLast": ("Transport Casualties Restricted",),
    "defendersStrikeFirst": ("Defending Subs Sneak Attack", "WW2V2"),
    "strikeFirstAlways": ("WW2V2",),
    "bombardReturnFire": ("Naval Bombard Casualties Return Fire",),
    "bombardCap": ("Shore Bombard Per Ground Unit Restricted",),
    "attackersMaySubmerge": ("Submersible Subs",),
    "defendersMaySubmerge": ("Submersible Subs", "Submarines Defending May Submerge Or Retreat"),
    "submergeBeforeFire": ("Sub Retreat Before Battle",),
    "repairs": ("Units Repair Hits End Turn", "Units Repair Hits Start Turn"),
}
_CAPS = {
    "landRounds": ("Land Battle Rounds", 0),
    "seaRounds": ("Sea Battle Rounds", 0),
    "airRounds": ("Air Battle Rounds", 1),
}
_FLAGS = (
    *(name for names in _SWITCHES.values() for name in names),
    *(AIR_SPARES_SUBS, SUICIDES_HOLD_FIRE, TWO_HIT_BATTLESHIP),
)
_IN_BATTLE = (*_FLAGS, *(name for name, _ in _CAPS.values()))
# Real properties whose names are close to those above.
_OTHERS = ("WW2V3", "Random AA Casualties")
_LAST_ROUND = 10_000


class Property(NamedTuple):
    value: str
    line: int
    editable: bool


class Properties:
    def __init__(self, game: Tag, remarks: Remarks) -> None:
        self._found: dict[str, Property] = {}
        for tag in game.all("propertyList", "property"):
            texts = [child.text for child in tag.all("value")]
            value = texts[0] if texts else tag.get("value").strip()
            name, editable = tag.get("name"), tag.get("editable").lower() == "true"
            new, old = Property(value, tag.line, editable), self._found.get(name)
            self._found[name] = kept = old if old and old.editable > editable else new
            if old and old.value.lower() != value.lower() and name in _IN_BATTLE:
                what = "A property has two values, and the editable or else the later one counts"
                remarks.warn(what, f"{name} is {kept.value} (line {kept.line})")
        _doubt(self._found, remarks)

    def __getitem__(self, name: str) -> bool:
        return name in self._found and self._found[name].value.lower() == "true"

    def number(self, name: str, default: int) -> int:
        given = self._found.get(name)
        return whole(given.value, given.line, name) if given and given.value else default

    def line(self, name: str) -> int:
        return self._found[name].line

    def switch(self, rule: str) -> bool:
        """One of the [combat] rules that are on or off."""
        return any(self[name] for name in _SWITCHES[rule])

    def combat(self, game: Tag) -> tuple[dict[str, Any], dict[str, int]]:
        """The [combat] rules, and the line that states each of those that the map does."""
        # Submarines leave an enemy of aircraft alone, whatever the properties say.
        rules: dict[str, Any] = {"sides": 6, "submerge": True, "engineQuirks": True}
        lines = {}
        for tag in game.all("diceSides"):
            rules["sides"], lines["sides"] = whole(tag.get("value"), tag.line, "the die"), tag.line
            if not 1 <= rules["sides"] <= MAX_SIDES:
                cause = f"the die has {rules['sides']:,} sides"
                raise fault(tag.line, cause, f"Use 1 to {MAX_SIDES:,}.")
        for rule, (name, default) in _CAPS.items():
            rules[rule] = default
            if (given := self._found.get(name)) and given.value:
                rounds = whole(given.value, given.line, name)
                rules[rule], lines[rule] = rounds if 0 < rounds <= _LAST_ROUND else 0, given.line
        for rule, names in _SWITCHES.items():
            rules[rule] = self.switch(rule)
            if stated := [n for n in names if n in self._found and self[n] == rules[rule]]:
                lines[rule] = self._found[stated[0]].line
        return rules, lines


def _doubt(found: Mapping[str, Property], remarks: Remarks) -> None:
    spellings = {name.casefold(): name for name in _IN_BATTLE}
    for name, given in found.items():
        if name in _FLAGS and given.value.lower() not in ("true", "false"):
            what = "A property that is neither true nor false counts as false"
            remarks.warn(what, f"{name} (line {given.line})")
        if name in _IN_BATTLE or name in _OTHERS:
            continue
        for near in get_close_matches(name[:100].casefold(), spellings, n=1, cutoff=0.85):
            remarks.warn(
                f"TripleA ignores the property {quote(name)} on line {given.line}, and so does "
                f"this import. It probably means {quote(spellings[near])}"
            )
