"""What can change a battle as a game goes on. None of it is modelled, so all of it is told."""

from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction

from balance.formats.triplea import options
from balance.formats.triplea.attachments import Attachment
from balance.formats.triplea.bonuses import IDLE_TERRAIN, IMPROVED_ARTILLERY, Support
from balance.formats.triplea.chart import Chart
from balance.formats.triplea.production import Production, Rule
from balance.formats.triplea.remarks import EVERY_BATTLE, RARE, TECHNOLOGY, TRIGGERS
from balance.formats.triplea.units import MapUnit, Settings

_TRIGGERED = "a trigger can change its {}"
_WORDS = {
    **dict.fromkeys(options.ANTI_AIR, "anti-air"),
    **dict.fromkeys(("tuv", "consumesUnits"), "price"),
    **dict.fromkeys(("artillery", "artillerySupportable", "unitSupportCount"), "support"),
    **dict.fromkeys(("bombard", "canBombard"), "bombardment"),
    **dict.fromkeys(("hitPoints", "isTwoHit"), "hit points"),
}
_OUT_OF_BATTLE = {*options.IDLE, "isStrategicBomber"}
_ABILITIES = {
    "attackBonus": "strength",
    "defenseBonus": "strength",
    "attackRollsBonus": "dice",
    "defenseRollsBonus": "dice",
    "radarBonus": "anti-air",
    "airAttackBonus": "strength in air battles",
    "airDefenseBonus": "strength in air battles",
}
_IDLE_ABILITIES = (
    "movement", "production", "minimumTerritory", "repair", "warBond", "rocket", "bombing",
    "allowAirborne", "airborne",
)  # fmt: skip
_PLAYER_RULES = {
    "dominatingFirstRoundAttack": "defenders have strength 1 against {} in the game's first round",
    "suicideAttackResources": "{} can make kamikaze attacks before a sea battle",
    "attackingLimit": "{} may attack with only so many units",
}


class Changes:
    def __init__(
        self,
        chart: Chart,
        production: Production,
        settings: Mapping[str, Settings],
        units: Mapping[str, MapUnit],
        owners: Mapping[str, str],
    ) -> None:
        self._chart, self._production = chart, production
        self._settings, self._units, self._owners = settings, units, owners

    def holders(self, technology: str) -> set[str]:
        """The players who start with a technology."""
        return {
            one.to
            for one in self._chart.each("tech")
            if any(o.value.strip().lower() == "true" for o in one.every(technology)[-1:])
        }

    def tell(self, supports: Collection[Support]) -> None:
        givers: dict[str, list[str]] = {}
        for support in self._chart.each("support"):
            givers.setdefault(support.name, []).append(support.to)
        for trigger in self._chart.each("trigger"):
            self._trigger(trigger, givers)
        for player, rules in self._production.later.items():
            theirs = (unit for unit in self._repriced(rules) if self._owners[unit] == player)
            self._chart.omit(TRIGGERS, theirs, _TRIGGERED, "price")
        for ability in self._chart.each("techAbility"):
            self._ability(ability)
        self._standard_technology(supports)
        self._rules()

    def _trigger(self, trigger: Attachment, givers: Mapping[str, list[str]]) -> None:
        def changes(units: Iterable[str], what: str) -> None:
            self._chart.omit(TRIGGERS, units, _TRIGGERED, what)

        units = trigger.names("unitType")
        on_support = any("upportAtta" in name for name in trigger.names("unitAttachmentName"))
        for name in _properties(trigger, "unitProperty"):
            if on_support or name not in _OUT_OF_BATTLE:
                self._chart.counted(units, trigger.line)
                changes(units, "support" if on_support else _WORDS.get(name, name))
        for name in trigger.names("support"):
            changes(givers.get(name.removeprefix("-").replace("ttatch", "ttach"), ()), "support")
        for option in trigger.every("territoryEffectProperty"):
            if option.parts and option.parts[-1] not in IDLE_TERRAIN:
                named = [part for part in option.parts if part in self._chart.units]
                changes(named, "terrain bonus")
                if not named or option.value.startswith(("-clear-", "-reset-")):
                    self._chart.remarks.omit(
                        TRIGGERS, EVERY_BATTLE, "a trigger can reset a terrain"
                    )
        for name in _properties(trigger, "playerProperty"):
            for player in trigger.players if name in _PLAYER_RULES else ():
                self._chart.remarks.omit(TRIGGERS, EVERY_BATTLE, _PLAYER_RULES[name], player)

    def _repriced(self, rules: Iterable[Rule]) -> list[str]:
        """The units that some rules sell at another price. With a tuv, the price never moves."""

        def differs(unit: str, rule: Rule) -> bool:
            fields = self._units[unit].fields
            price = Fraction(fields.get("cost", 0), fields.get("batch", 1))
            return not self._settings[unit].has_tuv and price != rule.each

        return [unit for rule in rules for unit in rule.units if differs(unit, rule)]

    def _ability(self, ability: Attachment) -> None:
        for option in ability.options:
            if option.name == "unitAbilitiesGained":
                if "canBombard" in option.parts:
                    self._technology(option.parts, "bombardment", ability.to)
            elif option.name in _ABILITIES:
                self._technology(option.parts[1:], _ABILITIES[option.name], ability.to)
            elif not option.name.startswith(_IDLE_ABILITIES):
                what = "the import does not know the technology option {}"
                self._chart.remarks.omit(TECHNOLOGY, EVERY_BATTLE, what, option.name)

    def _technology(self, units: Iterable[str], what: str, name: str) -> None:
        self._chart.omit(TECHNOLOGY, units, f"technology can change its {what} ({{}})", name)

    def _standard_technology(self, supports: Collection[Support]) -> None:
        """The technologies that TripleA has built in, where a player can come by them."""

        def having(*wanted: str, without: str = "") -> list[str]:
            units = self._settings.items()
            return [n for n, unit in units if all(unit[o] for o in wanted) and not unit[without]]

        def sold_in(suffix: str) -> list[str]:
            frontiers = self._production.frontiers.items()
            return self._repriced(
                r for name, its in frontiers if name.endswith(suffix) for r in its
            )

        improved = self.holders(IMPROVED_ARTILLERY)
        givers = [s.giver for s in supports if s.improves and self._owners[s.giver] not in improved]
        effects = {
            "heavyBomber": ("dice", having("isAir", "isStrategicBomber")),
            "jetPower": ("strength", having("isAir", without="isStrategicBomber")),
            "superSub": ("strength", having("isSub")),
            "aARadar": ("anti-air", having("isAAforCombatOnly")),
            "destroyerBombard": ("bombardment", having("isSea", "isDestroyer")),
            IMPROVED_ARTILLERY: ("support", givers),
            "industrialTechnology": ("price", sold_in("IndustrialTechnology")),
            "shipyards": ("price", sold_in("Shipyards")),
        }
        within_reach = self._within_reach(effects)
        for name, (what, units) in effects.items():
            if name in within_reach or self.holders(name):
                self._technology(units, what, name)

    def _within_reach(self, standard: Collection[str]) -> set[str]:
        chart = self._chart
        listed = list(chart.game.all("technology", "technologies", "techname"))
        kinds = {tag.get("name"): tag.get("tech") or tag.get("name") for tag in listed}
        found = set(kinds.values()) if listed else set(standard) - {"destroyerBombard"}
        found = found if chart.properties["Tech Development"] else set()
        for trigger in chart.each("trigger"):
            granted = (*trigger.names("tech"), *_properties(trigger, "playerProperty"))
            found.update(kinds.get(name, name) for name in granted)
        return found

    def _rules(self) -> None:
        chart = self._chart
        for one in (*chart.each("rules"), *chart.each("player")):
            for option in one.options:
                if option.name in _PLAYER_RULES and option.value.strip().lower() != "false":
                    chart.remarks.omit(RARE, EVERY_BATTLE, _PLAYER_RULES[option.name], one.to)
        if chart.properties["Battles May Be Preceeded By Air Battles"]:
            fliers = (name for name, unit in self._settings.items() if unit["canAirBattle"])
            chart.omit(RARE, fliers, "it may fight an air battle before the main one")


def _properties(trigger: Attachment, option: str) -> list[str]:
    """The names of the options that a trigger sets. Each comes last, after its new value."""
    names = (one.parts[-1] for one in trigger.every(option) if one.parts)
    return [name[0].lower() + name[1:] for name in names]
