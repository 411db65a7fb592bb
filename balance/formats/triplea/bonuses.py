"""What adds to a unit's strength: supports and terrain."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from balance.design.errors import quote, suggest
from balance.formats.triplea.attachments import Attachment, Option
from balance.formats.triplea.chart import Chart
from balance.formats.triplea.document import fault
from balance.formats.triplea.remarks import EVERY_BATTLE, RARE, line
from balance.formats.triplea.units import Settings
from balance.systems.stack.units import MAX_SIDES, UNLIMITED

# TripleA's own label for the artillery shorthand, which a map's supports may share.
ARTILLERY = "ArtyOld"
TERRAIN_EFFECTS = {"combatOffenseEffect": "attack", "combatDefenseEffect": "defense"}
IDLE_TERRAIN = {"noBlitz", "unitsNotAllowed", "movementCostModifier"}

_WORDS = {
    "faction": {"allied": "allied", "enemy": "enemy"},
    "side": {"offence": "attack", "defence": "defense", "offense": "attack", "defense": "defense"},
    "dice": {
        "strength": "strength",
        "roll": "roll",
        "aastrength": "aaStrength",
        "aaroll": "aaRoll",
    },
}
_SUPPORT_OPTIONS = {*_WORDS, "unitType", "bonus", "number", "bonusType", "players", "impArtTech"}
MOST_RECIPIENTS = 1_000_000


class Support(NamedTuple):
    """`table` is as in rules.toml. With `improves`, a technology doubles its recipients.

    The artillery shorthand has no `attachment`.
    """

    giver: str
    name: str
    table: dict[str, Any]
    improves: bool
    attachment: Attachment | None = None
    is_active: bool = True


def read_supports(
    chart: Chart, settings: Mapping[str, Settings], owners: Mapping[str, str]
) -> list[Support]:
    found = _artillery(chart, settings)
    for attachment in chart.each("support"):
        giver, players = attachment.to, attachment.names("players")
        support = read_support(chart, attachment)
        if support is None:
            what = "A support with no recipients, bonus, number, side, faction or dice does nothing"
            chart.remarks.warn(what, f"{attachment.name} on {giver} (line {attachment.line})")
        elif owners[giver] in players or (players and not owners[giver]):
            found.append(support)
        else:
            found.append(support._replace(is_active=False))
    return found


def _artillery(chart: Chart, settings: Mapping[str, Settings]) -> list[Support]:
    recipients = [name for name, unit in settings.items() if unit["artillerySupportable"]]
    found = []
    for name, unit in settings.items():
        if not unit["artillery"]:
            continue
        if unit["unitSupportCount"] is None and unit["idleSupportCount"] not in (None, 1):
            chart.remarks.warn(
                "unitSupportCount is ignored before artillery, as in TripleA, so these support 1 "
                "unit. Put it after artillery",
                f"{name} (probably meant {unit['idleSupportCount']}, "
                f"line {unit.lines['idleSupportCount']})",
            )
        count = unit.values.get("unitSupportCount", 1)
        table = {
            "to": chart.counted(recipients, unit.lines["artillery"]),
            "side": ["attack"],
            "bonus": 1,
            "number": chart.bounded(name, "unitSupportCount", count, 0, MOST_RECIPIENTS),
            "label": ARTILLERY,
        }
        found += [Support(name, "artillery", table, improves=True)] if recipients else []
    return found


def read_support(chart: Chart, attachment: Attachment) -> Support | None:
    giver, given = attachment.to, {option.name: option for option in attachment.options}
    for name in given:
        if name not in _SUPPORT_OPTIONS:
            chart.remarks.omit(
                RARE, giver, "the import does not know its support's option {}", name
            )
    if not given.keys() >= {*_WORDS, "unitType", "bonus", "number"}:
        return None
    name = attachment.name.removeprefix("supportAttachment").strip("_- ") or "support"
    table: dict[str, Any] = {"to": chart.named(given["unitType"])}
    table |= {key: _chosen(given[key], words) for key, words in _WORDS.items()}
    bonus, number = given["bonus"].whole(), given["number"].whole()
    table["bonus"] = chart.bounded(giver, "support's bonus", bonus, -MAX_SIDES, MAX_SIDES)
    table["number"] = chart.bounded(giver, "support's number", number, 0, MOST_RECIPIENTS)
    if not all(table.values()):
        return None
    table["label"], table["limit"] = line(f"{giver} {name}"), 1
    if (label := given.get("bonusType")) and label.parts:
        table["label"] = line(label.parts[-1]) or table["label"]
        count = label.whole(":".join(label.parts[:-1])) if label.parts[1:] else 1
        table["limit"] = count if 0 <= count <= 10_000 else UNLIMITED
    return Support(
        giver, name, table, "impArtTech" in given and given["impArtTech"].truth(), attachment
    )


def _chosen(option: Option, words: Mapping[str, str]) -> list[str]:
    parts = [part.strip().lower() for part in option.parts]
    for part in parts:
        if part not in words:
            raise fault(option.line, f"{option.name} cannot be {quote(part)}", suggest(part, words))
    return list(dict.fromkeys(words[part] for part in parts))


def read_terrains(chart: Chart) -> dict[str, dict[str, dict[str, int]]]:
    """Each terrain's bonuses by role and unit."""
    found: dict[str, dict[str, dict[str, int]]] = {name: {} for name in chart.terrains}
    for attachment in chart.each("terrain"):
        for option in attachment.options:
            if option.name in TERRAIN_EFFECTS:
                amount, *units = option.parts or [""]
                bonus = option.whole(amount)
                table = found[attachment.to].setdefault(TERRAIN_EFFECTS[option.name], {})
                for unit in chart.named(option, units):
                    what = f"bonus in {attachment.to}"
                    table[unit] = chart.bounded(unit, what, bonus, -MAX_SIDES, MAX_SIDES)
            elif option.name not in IDLE_TERRAIN:
                what = "the import does not know the terrain option {}"
                chart.remarks.omit(RARE, EVERY_BATTLE, what, option.name)
    return found
