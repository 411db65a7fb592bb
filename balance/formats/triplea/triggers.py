"""Triggers: the battle values that each sets become a variant, and the rest is told."""

import re
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from balance.design.errors import BadInput
from balance.formats.triplea import options
from balance.formats.triplea.attachments import Attachment, Option
from balance.formats.triplea.bonuses import IDLE_TERRAIN, TERRAIN_EFFECTS, Support, read_support
from balance.formats.triplea.chart import Chart
from balance.formats.triplea.document import respelt
from balance.formats.triplea.remarks import EVERY_BATTLE, SUPPORTS, TRIGGERS, Remarks, line
from balance.formats.triplea.units import MapUnit, Settings, apply_option, stack_unit
from balance.formats.triplea.variants import MOST_VARIANTS, MapVariant
from balance.systems.stack.units import MAX_SIDES

TRIGGERED = "a trigger can change its {}"
_WORDS = {
    **dict.fromkeys(options.ANTI_AIR, "anti-air"),
    **dict.fromkeys(("tuv", "consumesUnits"), "price"),
    **dict.fromkeys(("artillery", "artillerySupportable", "unitSupportCount"), "support"),
    **dict.fromkeys(("bombard", "canBombard"), "bombardment"),
    **dict.fromkeys(("hitPoints", "isTwoHit"), "hit points"),
}
_OUT_OF_BATTLE = {*options.IDLE, *options.MOVING, "isStrategicBomber"}
_SETTABLE = {*options.NUMBERS, *options.LISTS, *options.SWITCHES, "typeAA", "transportCapacity"} - {
    "artillery", "artillerySupportable", "canAirBattle",
}  # fmt: skip
_RESETS = ("-reset-", "-clear-")


def settings_of(trigger: Attachment, kind: str) -> list[tuple[Option, bool]]:
    """Each option that a trigger sets, and whether it is cleared first. Its name comes last."""
    found = []
    for one in trigger.every(kind):
        value, _, name = one.value.rpartition(":")
        resets = value.startswith(_RESETS)
        value = value[len(_RESETS[0]) :] if resets else value
        found += [(Option(name[0].lower() + name[1:], value, one.line), resets)] if name else []
    return found


@dataclass
class Triggers:
    """Each is applied alone to the map as it starts. `defaults` are those of a unit's fields."""

    chart: Chart
    settings: Mapping[str, Settings]
    units: Mapping[str, MapUnit]
    supports: Sequence[Support]
    terrains: Mapping[str, Mapping[str, Mapping[str, int]]]
    owners: Mapping[str, str]
    defaults: Mapping[str, Any]

    def variants(self) -> list[MapVariant]:
        """Triggers that do the same share a variant."""
        found: dict[str, MapVariant] = {}
        for trigger in self.chart.each("trigger"):
            name = line(trigger.name.removeprefix("triggerAttachment").strip("_- "), 100)
            says = f"The battle values that the trigger {name} sets, on line {trigger.line}."
            variant = MapVariant(f"trigger {name}", says)
            if any("upportAtta" in one for one in trigger.names("unitAttachmentName")):
                self._edit_supports(trigger, variant)
            else:
                self._edit_units(trigger, variant)
            self._switch_supports(trigger, variant)
            self._edit_terrains(trigger, variant)
            if len(found) < MOST_VARIANTS and variant.changes:
                found.setdefault(variant.changes, variant)
            elif variant.changes and variant.changes not in found:
                givers = (self.supports[index].giver for index in variant.supports)
                helped = (unit for bonuses in variant.terrains.values() for unit in bonuses)
                self._tell([*variant.units, *givers, *helped], "values, past the last variant")
        self._tell_of_idle_supports({index for one in found.values() for index in one.supports})
        return list(found.values())

    def _tell(self, units: Iterable[str], what: str) -> None:
        self.chart.omit(TRIGGERS, units, TRIGGERED, what)

    def _tell_of_idle_supports(self, switched: set[int]) -> None:
        for index, one in enumerate(self.supports):
            if one.is_active or index in switched or not one.attachment:
                continue
            if one.attachment.names("players"):
                self.chart.omit(
                    SUPPORTS, [one.giver], "only other players have its support {}", one.name
                )
            else:
                what = "No player has these supports, and no trigger's variant switches them on"
                self.chart.remarks.warn(what, f"{one.name} on {one.giver}")

    @cached_property
    def _scratch(self) -> Chart:
        """For trying changes without remarks."""
        return replace(self.chart, remarks=Remarks())

    @cached_property
    def _suicides(self) -> list[str]:
        return [name for name, unit in self.settings.items() if unit.is_suicide]

    def _edit_units(self, trigger: Attachment, variant: MapVariant) -> None:
        edits = [e for e in settings_of(trigger, "unitProperty") if e[0].name not in _OUT_OF_BATTLE]
        names = [name for name in trigger.names("unitType") if name in self.units] if edits else []
        for name in self.chart.counted(names * len(edits), trigger.line)[: len(names)]:
            changed = deepcopy(self.settings[name])
            for option, resets in edits:
                if not self._set(changed, option, resets=resets):
                    self._tell([name], _WORDS.get(option.name, option.name))
            variant.units[name] = self._differences(self.settings[name], changed)

    def _set(self, unit: Settings, option: Option, *, resets: bool) -> bool:
        if option.name not in _SETTABLE:
            return False
        if resets:
            unit.values.pop(option.name, None)
        try:
            if option.value or not resets:
                apply_option(self._scratch, unit, option)
        except BadInput:
            return False
        return True

    def _differences(self, before: Settings, after: Settings) -> dict[str, Any]:
        """They are laid on the unit as it stands, which technology and marks have added to."""
        old, new = (
            {**self.defaults, **stack_unit(self._scratch, one, MAX_SIDES, self._suicides).fields}
            for one in (before, after)
        )
        now, changes = {**self.defaults, **self.units[before.name].fields}, dict[str, Any]()
        for key, value in new.items():
            if key == "flags" and set(value) != set(old[key]):
                kept = (flag for flag in now[key] if flag not in (*old[key], *value))
                changes[key] = [*value, *kept]
            elif key != "flags" and isinstance(value, int) and value != old[key]:
                gained = now[key] - old[key]
                changes[key] = max(0, min(MAX_SIDES, value + gained)) if gained else value
            elif key != "flags" and _plain(value) != _plain(old[key]):
                changes[key] = _plain(value)
        return changes

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for index, one in enumerate(self.supports):
            if one.attachment:
                found.setdefault(one.attachment.name, []).append(index)
        return found

    def _switch_supports(self, trigger: Attachment, variant: MapVariant) -> None:
        for name in trigger.names("support"):
            for index in self._by_name.get(respelt(name.removeprefix("-")), ()):
                support = self.supports[index]
                if name.startswith("-"):
                    if support.is_active and self.owners[support.giver] in trigger.players:
                        variant.supports[index] = {"number": 0}
                elif not support.is_active:
                    variant.supports[index] = {"number": support.table["number"]}

    def _edit_supports(self, trigger: Attachment, variant: MapVariant) -> None:
        edits = settings_of(trigger, "unitProperty")
        named = (respelt(name) for name in trigger.names("unitAttachmentName"))
        for index in (index for name in named for index in self._by_name.get(name, ())):
            support = self.supports[index]
            if not support.attachment or support.giver not in trigger.names("unitType"):
                continue
            given = list(support.attachment.options)
            for option, resets in edits:
                given = [one for one in given if not resets or one.name != option.name]
                given += [option] if option.value else []
            attachment = replace(support.attachment, options=tuple(given))
            try:
                new = read_support(self._scratch, attachment)
            except BadInput:
                self._tell([support.giver], "support")
                continue
            if new and self.owners[support.giver] in attachment.names("players"):
                if not support.is_active or new.table != support.table:
                    variant.supports[index] = new.table
            elif support.is_active:
                variant.supports[index] = {"number": 0}

    def _edit_terrains(self, trigger: Attachment, variant: MapVariant) -> None:
        for option, resets in settings_of(trigger, "territoryEffectProperty"):
            amount, *units = option.parts or ["0"]
            if option.name in IDLE_TERRAIN:
                continue
            if option.name not in TERRAIN_EFFECTS or not re.fullmatch(r"[-+]?[0-9]{1,9}", amount):
                what = "a trigger can change a terrain's {}"
                self.chart.remarks.omit(TRIGGERS, EVERY_BATTLE, what, option.name)
                continue
            role, bonus = TERRAIN_EFFECTS[option.name], int(amount)
            for name in filter(self.terrains.__contains__, trigger.names("territoryEffects")):
                old = self.terrains[name].get(role, {})
                new = dict.fromkeys(old, 0) if resets else variant.terrains.get((name, role), {})
                new |= {u: max(-MAX_SIDES, min(MAX_SIDES, bonus)) for u in units if u in self.units}
                variant.terrains[name, role] = {u: n for u, n in new.items() if n != old.get(u, 0)}


def _plain(value: Any) -> Any:
    return list(value) if isinstance(value, tuple) else value
