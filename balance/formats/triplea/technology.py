"""Combat technologies: applied for those who start with them, and variants for the rest."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from balance.formats.triplea import properties
from balance.formats.triplea.attachments import Attachment
from balance.formats.triplea.bonuses import MOST_RECIPIENTS, Support
from balance.formats.triplea.chart import Chart
from balance.formats.triplea.prices import repricing
from balance.formats.triplea.production import Production
from balance.formats.triplea.remarks import EVERY_BATTLE, TECHNOLOGY, line
from balance.formats.triplea.units import MapUnit, Settings
from balance.formats.triplea.variants import MapVariant
from balance.systems.stack.units import MAX_SIDES

_ARTILLERY, _SUBMARINES, _BOMBARDING = "improvedArtillerySupport", "superSub", "destroyerBombard"
# By TripleA's key: its other name there, and ours.
_STANDARD = {
    "heavyBomber": ("Heavy Bomber", "heavy bombers"),
    "jetPower": ("Jet Power", "jet power"),
    "aARadar": ("AA Radar", "radar"),
    _SUBMARINES: ("Super subs", "super submarines"),
    _ARTILLERY: ("Improved Artillery Support", "improved artillery"),
    _BOMBARDING: ("Destroyer Bombard", "destroyer bombardment"),
}
# Each of these moves a player to the frontier whose name is their own with this ending.
_FRONTIERS = {"industrialTechnology": "IndustrialTechnology", "shipyards": "Shipyards"}
_BONUSES = {
    "attackBonus": "attack",
    "defenseBonus": "defense",
    "attackRollsBonus": "attackRolls",
    "defenseRollsBonus": "defenseRolls",
    "radarBonus": "radar",
    "airAttackBonus": "airAttack",
    "airDefenseBonus": "airDefense",
}
_IDLE = (
    "movement", "production", "minimumTerritory", "repair", "warBond", "rocket", "bombing",
    "allowAirborne", "airborne",
)  # fmt: skip


class Gain(NamedTuple):
    """`stat` is a unit's field, "radar" for both its anti-air strengths, or "bombards"."""

    unit: str
    stat: str
    amount: int = 1


class Technologies:
    """A technology is known by TripleA's key if it is standard, and else by the map's name."""

    def __init__(self, chart: Chart, settings: Mapping[str, Settings]) -> None:
        self._chart, self._settings = chart, settings
        self._listed = list(chart.game.all("technology", "technologies", "techname"))
        self._keys = {name: key for key, (name, _) in _STANDARD.items()}
        self._keys |= {"Industrial Technology": "industrialTechnology", "Shipyards": "shipyards"}
        self._keys |= {tag.get("name"): tag.get("tech") or tag.get("name") for tag in self._listed}

    def _key(self, name: str) -> str:
        return self._keys.get(name, name)

    def holders(self, key: str) -> set[str]:
        """The players who start with a technology."""
        names = [name for name in (key, *self._keys) if name and self._key(name) == key]
        spelt = {name[0].lower() + name[1:] for name in names}
        found = set()
        for one in self._chart.each("tech"):
            given = [option.value.strip().lower() for option in one.options if option.name in spelt]
            found |= {one.to} if given[-1:] == ["true"] else set()
        return found

    def is_within_reach(self, key: str) -> bool:
        chart = self._chart
        listed = {self._key(tag.get("name")) for tag in self._listed}
        if chart.properties["Tech Development"] and (
            key in listed if listed else key != _BOMBARDING
        ):
            return True
        granted = (
            self._key(name)
            for trigger in chart.each("trigger")
            for name in (*trigger.names("tech"), *trigger.names("playerProperty"))
        )
        return key in granted or bool(self.holders(key))

    def apply(
        self, units: Mapping[str, MapUnit], supports: Sequence[Support], owners: Mapping[str, str]
    ) -> tuple[list[MapVariant], set[tuple[str, str]]]:
        """Improve the units of those who start with a technology.

        It gives a variant for everyone else's, and each unit and field that it improved.
        """
        gains, improved, variants = self._gains(), set(), []
        holders = {key: self.holders(key) for key in gains}
        givers = [one for one in supports if one.improves]
        for key, its in gains.items():
            for gain in (one for one in its if owners[one.unit] in holders[key]):
                changes = _improved(units[gain.unit].fields, gain)
                units[gain.unit].fields.update(changes)
                improved |= {(gain.unit, stat) for stat in changes}
                if changes:
                    self._tell(owners[gain.unit], key, gain.unit)
        for one in (one for one in givers if owners[one.giver] in holders[_ARTILLERY]):
            one.table["number"] = _doubled(one)
            self._tell(owners[one.giver], _ARTILLERY, one.giver)
        for key, its in gains.items():
            name = _STANDARD[key][1] if key in _STANDARD else line(key, 60)
            says = f"Technology: {name}, for the units of both sides."
            if not self.is_within_reach(key):
                if key == _BOMBARDING:
                    continue
                says += " The map as it stands gives nobody a way to get it."
            variants.append(variant := MapVariant(name, says))
            for gain in (one for one in its if owners[one.unit] not in holders[key]):
                changes = variant.units.setdefault(gain.unit, {})
                changes |= _improved(units[gain.unit].fields | changes, gain)
            for index, one in enumerate(supports) if key == _ARTILLERY else ():
                if one.improves and one.is_active and owners[one.giver] not in holders[key]:
                    variant.supports[index] = {"number": _doubled(one)}
        return variants, improved

    def of_prices(self, production: Production, owners: Mapping[str, str]) -> Iterator[MapVariant]:
        chart = self._chart
        for key, ending in _FRONTIERS.items():
            is_off = key == "shipyards" and not chart.properties["Use Shipyards"]
            if is_off or not self.is_within_reach(key):
                continue
            prices = repricing(chart, production, self._settings, owners, ending)
            name = "shipyards" if key == "shipyards" else "industrial technology"
            holders = self.holders(key)
            held = (unit for unit in prices if owners[unit] in holders)
            chart.omit(TECHNOLOGY, held, "its owner starts with {}, a variant of its price", name)
            yield MapVariant(name, f"Technology: {name}, for the prices of both sides.", {**prices})

    def _tell(self, player: str, key: str, unit: str) -> None:
        self._chart.remarks.warn(f"{player} starts with {key}, which is applied to", unit)

    def _gains(self) -> dict[str, list[Gain]]:
        """A map's own abilities for a technology replace the standard ones."""
        gains = {key: list(self._standard(key)) for key in _STANDARD}
        own: dict[str, list[Gain]] = {}
        for ability in self._chart.each("techAbility"):
            own.setdefault(self._key(ability.to), []).extend(self._own(ability))
        gains |= own
        bonus = self._chart.properties.number("Super Sub Defence Bonus", 0)
        for name, unit in self._settings.items():
            if bonus and unit.strikes_first and (unit["defense"] or 0) > 0:
                gains[_SUBMARINES].append(Gain(name, "defense", bonus))
        return gains

    def _standard(self, key: str) -> Iterator[Gain]:
        rules = self._chart.properties
        for name, unit in self._settings.items():
            if key == "heavyBomber" and unit["isStrategicBomber"]:
                more = rules.number("Heavy Bomber Dice Rolls", 2) - unit.values.get(
                    "attackRolls", 1
                )
                yield Gain(name, "attackRolls", more)
                if rules.switch("bestDie"):
                    yield Gain(name, "defenseRolls", more)
            elif key == "jetPower" and unit["isAir"] and not unit["isStrategicBomber"]:
                role = "attack" if rules[properties.JETS_ATTACK] else "defense"
                yield from (Gain(name, role), Gain(name, f"air{role.title()}"))
            elif key == "aARadar" and unit["isAAforCombatOnly"]:
                yield Gain(name, "radar")
            elif key == _SUBMARINES and unit.strikes_first:
                yield Gain(name, "attack")
            elif key == _BOMBARDING and unit["isSea"] and unit["isDestroyer"]:
                yield Gain(name, "bombards")

    def _own(self, ability: Attachment) -> Iterator[Gain]:
        """Of two bonuses to one stat of a unit, the later counts."""
        gains: dict[tuple[str, str], int] = {}
        for option in ability.options:
            first, *rest = option.parts or [""]
            if option.name == "unitAbilitiesGained":
                gains |= {(first, "bombards"): 1} if "canBombard" in rest else {}
            elif option.name in _BONUSES:
                gains |= {(unit, _BONUSES[option.name]): option.whole(first) for unit in rest}
            elif not option.name.startswith(_IDLE):
                what = "the import does not know the technology option {}"
                self._chart.remarks.omit(TECHNOLOGY, EVERY_BATTLE, what, option.name)
        for (unit, stat), amount in gains.items():
            if unit in self._settings and (
                stat != "radar" or self._settings[unit]["isAAforCombatOnly"]
            ):
                yield Gain(unit, stat, amount)


def _doubled(support: Support) -> int:
    return int(min(MOST_RECIPIENTS, 2 * support.table["number"]))


def _improved(fields: Mapping[str, Any], gain: Gain) -> dict[str, Any]:
    flags = fields.get("flags", [])
    if gain.stat == "bombards":
        return {} if "bombards" in flags else {"flags": [*flags, "bombards"]}
    changes = {}
    for stat in ("aaDefense", "aaAttack") if gain.stat == "radar" else (gain.stat,):
        old = fields.get(stat, 1 if stat.endswith("Rolls") else 0)
        if (new := max(0, min(MAX_SIDES, old + gain.amount))) != old:
            changes[stat] = new
    # TripleA bombards with the attack as it is printed.
    if "attack" in changes and "bombards" in flags and not fields.get("bombard"):
        changes["bombard"] = fields.get("attack", 0)
    return changes
