"""A unit's options, applied in file order, and the stack unit that they amount to."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from balance.formats.triplea import options, properties
from balance.formats.triplea.attachments import Option
from balance.formats.triplea.chart import Chart
from balance.formats.triplea.document import fault
from balance.formats.triplea.remarks import RARE, line
from balance.systems.stack.units import MAX_DICE, MAX_HITS, MAX_SIDES, UNLIMITED

_RANGES = {
    "hits": (1, MAX_HITS),
    "attackRolls": (0, MAX_DICE),
    "defenseRolls": (0, MAX_DICE),
    "marine": (-MAX_SIDES, MAX_SIDES),
    "aaShots": (UNLIMITED, 10_000),
    "aaRounds": (UNLIMITED, 10_000),
}
_DEEPEST = 50
# For these, TripleA takes any negative number as "not set".
_UNSET = {"bombard": 0, "aaAttackSides": 0, "aaDefenseSides": 0, "aaShots": -1, "aaRounds": -1}
_REPLACED_LISTS = {"isSub": ("canNotTarget", "canNotBeTargetedBy"), "isSuicide": ("canNotTarget",)}


@dataclass
class Settings:
    """One unit's options once all are applied, by TripleA's names, and the line that set each."""

    name: str
    values: dict[str, Any] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)

    def __getitem__(self, option: str) -> Any:
        return self.values.get(option)

    def set(self, option: str, value: Any, line: int) -> None:
        self.values[option], self.lines[option] = value, line

    @property
    def has_tuv(self) -> bool:
        return self["tuv"] is not None and self["tuv"] >= 0

    @property
    def is_suicide(self) -> bool:
        return any(self[name] for name in ("isSuicide", "isSuicideOnAttack", "isSuicideOnDefense"))

    @property
    def strikes_first(self) -> bool:
        return any(self[name] for name in ("isFirstStrike", "isSub", "isSuicide"))

    @property
    def spares_suicides(self) -> bool:
        """Such a unit may not hit other suicide units, and may hit aircraft even as a submarine."""
        return bool(self["isSuicide"] or (self["isSub"] and self["isSuicideOnAttack"]))


@dataclass
class MapUnit:
    """Fields that name units by the map's names, and the line that states each."""

    fields: dict[str, Any] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)

    def set(self, name: str, value: Any, line: int | None) -> None:
        self.fields[name] = value
        if line:
            self.lines[name] = line


def read_settings(chart: Chart) -> dict[str, Settings]:
    found = {name: Settings(name) for name in chart.units}
    for attachment in chart.each("unit"):
        first: dict[str, Option] = {}
        for option in attachment.options:
            apply_option(chart, found[attachment.to], option)
            before = first.setdefault(option.name, option)
            is_scalar = option.name in options.COUNTS or option.name in options.SWITCHES
            if is_scalar and before.value.lower() != option.value.lower():
                about = f"{attachment.to} has {option.name} {option.value} (line {option.line})"
                chart.remarks.warn("An option is given twice, and the later one counts", about)
    if battleship := found.get("battleship"):
        _two_hit_battleship(chart, battleship)
    return found


def apply_option(chart: Chart, unit: Settings, option: Option) -> None:
    name, at = option.name, option.line
    if name == "isTwoHit":
        unit.set("hitPoints", 1 + option.truth(), at)
    elif name == "isMarine" and option.value.strip().isalpha():
        unit.set(name, int(option.truth()), at)
    elif name == "unitSupportCount" and not unit["artillery"]:
        unit.set("idleSupportCount", option.whole(), at)
    elif name in options.COUNTS:
        unit.set(name, option.whole(), at)
    elif name in options.SWITCHES:
        # Each of these brings lists of its own, in place of any given before it.
        for replaced in _REPLACED_LISTS.get(name, ()):
            unit.values.pop(replaced, None)
        for one in options.SHORTHANDS.get(name, (name,)):
            unit.set(one, option.truth(), at)
    elif name in options.LISTS:
        unit.set(name, unit[name] or {}, at)
        unit[name].update(dict.fromkeys(chart.named(option)))
    elif name == "consumesUnits":
        count, *parts = option.parts if len(option.parts) > 1 else ("1", *option.parts)
        unit.set(name, unit[name] or {}, at)
        unit[name].update(dict.fromkeys(chart.named(option, parts), option.whole(count)))
    elif name == options.CHANGES_INTO:
        if len(option.parts) != 3:
            raise fault(at, f"{name} needs three parts", "Write it as in 1:true:damaged_ship.")
        damage, keeps, form = option.parts
        change = chart.named(option, [form])[0], option._replace(value=keeps).truth()
        unit.set(name, {**(unit[name] or {}), option.whole(damage): change}, at)
    elif name == "typeAA":
        unit.set(name, line(option.value) or "AA", at)
    elif name in options.UNMODELLED:
        chart.remarks.omit(RARE, unit.name, f"{options.UNMODELLED[name]} ({name})")
    elif name not in options.IDLE:
        chart.remarks.omit(RARE, unit.name, "the import does not know its option {}", name)


def _two_hit_battleship(chart: Chart, unit: Settings) -> None:
    hits, name = unit.values.get("hitPoints", 1), properties.TWO_HIT_BATTLESHIP
    if chart.properties[name] and hits == 1:
        unit.set("hitPoints", 2, chart.properties.line(name))
    elif not chart.properties[name] and hits > 1:
        unit.set("hitPoints", 1, 0)
        chart.remarks.warn(
            f'battleship has 1 hit point, not {hits}, as in TripleA when "{name}" is not true'
        )


def stack_units(chart: Chart, settings: Mapping[str, Settings], sides: int) -> dict[str, MapUnit]:
    suicides = [name for name, unit in settings.items() if unit.is_suicide]
    units = {name: stack_unit(chart, one, sides, suicides) for name, one in settings.items()}
    _drop_loops(chart, units)
    return units


def _drop_loops(chart: Chart, units: Mapping[str, MapUnit]) -> None:
    waiting = {n: {*one.fields.get("changesInto", ())} - {n} for n, one in units.items()}
    for _ in range(_DEEPEST):
        waiting = {name: forms for name, forms in waiting.items() if forms & waiting.keys()}
    for name in waiting:
        del units[name].fields["changesInto"], units[name].lines["changesInto"]
        chart.remarks.omit(RARE, name, "damage changes it into units that lead round in a loop")


def stack_unit(chart: Chart, given: Settings, sides: int, suicides: list[str]) -> MapUnit:
    unit, name = MapUnit(), given.name
    if given["isAir"] and given["isSea"]:
        chart.remarks.omit(RARE, name, "it is both isAir and isSea, and is taken as an aircraft")
    for option, domain in (("isSea", "sea"), ("isAir", "air")):
        if given[option]:
            unit.set("domain", domain, given.lines[option])
    fires_aa = given["isAAforCombatOnly"]
    values = {o: v for o, v in given.values.items() if fires_aa or o not in options.ANTI_AIR}
    if fires_aa:
        unit.set("aaDefense", 1, None)
    for option, stat in options.NUMBERS.items():
        if option in values:
            unit.set(stat, _number(chart, name, option, values[option]), given.lines[option])
    for stat in ("attack", "defense"):
        if unit.fields.get(stat, 0) > sides:
            what = f"A strength above the die's {sides} sides counts as {sides}"
            chart.remarks.warn(what, f"{name} ({stat} {values[stat]})")
    for option, stat in options.LISTS.items():
        if option in values:
            unit.set(stat, list(values[option]), given.lines[option])
    if "typeAA" in values:
        unit.set("aaType", values["typeAA"], given.lines["typeAA"])
    if given["movement"]:
        unit.set("movement", max(0, min(given["movement"], 10_000)), given.lines["movement"])
    full = unit.fields.get("hits", 1)
    if forms := {
        n: to for n, (to, _) in (given[options.CHANGES_INTO] or {}).items() if 0 < n <= full
    }:
        into = [forms.get(damage, name) for damage in range(1, max(forms) + 1)]
        unit.set("changesInto", into, given.lines[options.CHANGES_INTO])
    if given.spares_suicides:
        at = given.lines["isSuicide" if given["isSuicide"] else "isSub"]
        spared = dict.fromkeys((*unit.fields.get("cannotTarget", ()), *chart.counted(suicides, at)))
        unit.set("cannotTarget", list(spared), at)
    if flags := _flags(chart, given, values):
        unit.set("flags", list(flags), min(flags.values()))
    return unit


def _number(chart: Chart, unit: str, option: str, value: int) -> int:
    stat = options.NUMBERS[option]
    if value < 0 and stat in _UNSET:
        return _UNSET[stat]
    return chart.bounded(unit, option, value, *_RANGES.get(stat, (0, MAX_SIDES)))


def _flags(chart: Chart, given: Settings, values: Mapping[str, Any]) -> dict[str, int]:
    """Each flag, with the line of the option that it comes from."""
    meant: dict[str, tuple[str, ...]] = {option: (flag,) for option, flag in options.FLAGS.items()}
    hidden = ("hiddenFromAir",) * chart.properties[properties.AIR_SPARES_SUBS]
    too_low = () if given.spares_suicides else ("cannotHitAir",)
    meant["isSub"] = ("firstStrike", "evades", *too_low, *hidden)
    holds_fire = chart.properties[properties.SUICIDES_HOLD_FIRE]
    on_defense = ("firstStrikeOnAttack",) if holds_fire else ("firstStrike", "suicideOnDefense")
    meant["isSuicide"] = ("suicideOnAttack", *on_defense)
    flags = {f: given.lines[o] for o, implied in meant.items() if values.get(o) for f in implied}
    if given["isSuicide"] and holds_fire and (given["defense"] or 0) > 0:
        what = f'Despite "{properties.SUICIDES_HOLD_FIRE}", TripleA has these defend as usual'
        chart.remarks.warn(what, given.name)
    only_attacking = "suicideOnAttack" in flags and "suicideOnDefense" not in flags
    if holds_fire and only_attacking and "firstStrike" in flags:
        flags["firstStrikeOnAttack"] = flags.pop("firstStrike")
    if keeps := {keeps for _, keeps in (given[options.CHANGES_INTO] or {}).values()}:
        if True not in keeps:
            flags["changesAfresh"] = given.lines[options.CHANGES_INTO]
        elif False in keeps:
            chart.remarks.omit(RARE, given.name, "some of its damaged forms start afresh")
    carries = values.get("transportCapacity", -1) >= 0
    if carries and given["isSea"] and not given["isCombatTransport"]:
        flags["defenceless"] = given.lines["transportCapacity"]
    elif carries and given["isSea"]:
        flags["carrier"] = given.lines["transportCapacity"]
    if values.get("carrierCapacity", -1) >= 0:
        flags["carrier"] = given.lines["carrierCapacity"]
    return flags


def add_marks(
    chart: Chart,
    settings: Mapping[str, Settings],
    units: Mapping[str, MapUnit],
    supported: Collection[str],
    fielded: Collection[str],
) -> None:
    """The flags that follow from the whole map. `supported` are the givers of active supports."""
    givers = {one.to for one in chart.each("support")}
    # A map that gives nobody a movement, or fields nobody, is only a sketch.
    moves = any(one["movement"] for one in settings.values())
    for name, given in settings.items():
        marks = {
            "givesSupport": (name in givers or given["artillery"]) and name not in supported,
            "immobile": given["canNotMoveDuringCombatMove"] or (moves and not given["movement"]),
            "unfielded": fielded and name not in fielded,
        }
        if flags := [flag for flag, holds in marks.items() if holds]:
            units[name].fields["flags"] = [*units[name].fields.get("flags", ()), *flags]
