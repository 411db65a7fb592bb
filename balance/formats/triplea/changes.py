"""What can change a battle or a price as a game goes on, and is told because no variant has it."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from balance.formats.triplea.chart import Chart
from balance.formats.triplea.production import Production, Rule
from balance.formats.triplea.remarks import EVERY_BATTLE, RARE, TRIGGERS
from balance.formats.triplea.triggers import TRIGGERED, settings_of
from balance.formats.triplea.units import MapUnit, Settings

_PLAYER_RULES = {
    "dominatingFirstRoundAttack": "defenders have strength 1 against {} in the game's first round",
    "suicideAttackResources": "{} can make kamikaze attacks before a sea battle",
    "attackingLimit": "{} may attack with only so many units",
}


def tell_of_prices(
    chart: Chart,
    production: Production,
    settings: Mapping[str, Settings],
    units: Mapping[str, MapUnit],
    owners: Mapping[str, str],
) -> None:
    def differs(unit: str, rule: Rule) -> bool:
        """With a tuv, the price never moves."""
        fields = units[unit].fields
        price = Fraction(fields.get("cost", 0), fields.get("batch", 1))
        return not settings[unit].has_tuv and price != rule.each

    def repriced(rules: Iterable[Rule]) -> list[str]:
        return [unit for rule in rules for unit in rule.units if differs(unit, rule)]

    for player, rules in production.later.items():
        theirs = (unit for unit in repriced(rules) if owners[unit] == player)
        chart.omit(TRIGGERS, theirs, TRIGGERED, "price")


def tell_of_rules(chart: Chart, settings: Mapping[str, Settings]) -> None:
    for trigger in chart.each("trigger"):
        for option, _ in settings_of(trigger, "playerProperty"):
            for player in trigger.players if option.name in _PLAYER_RULES else ():
                chart.remarks.omit(TRIGGERS, EVERY_BATTLE, _PLAYER_RULES[option.name], player)
    for one in (*chart.each("rules"), *chart.each("player")):
        for option in one.options:
            if option.name in _PLAYER_RULES and option.value.strip().lower() != "false":
                chart.remarks.omit(RARE, EVERY_BATTLE, _PLAYER_RULES[option.name], one.to)
    if chart.properties["Battles May Be Preceeded By Air Battles"]:
        fliers = (name for name, unit in settings.items() if unit["canAirBattle"])
        chart.omit(RARE, fliers, "it may fight an air battle before the main one")
