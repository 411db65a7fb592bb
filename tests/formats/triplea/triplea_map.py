"""Small TripleA maps, written for one test each."""

from xml.sax.saxutils import quoteattr

import balance
from balance.design.validation import schema_of
from balance.game.features import FEATURES

PACKAGE = "games.strategy.triplea.attachments."


def tag(kind, *children, **attributes):
    pairs = "".join(f" {key}={quoteattr(str(value))}" for key, value in attributes.items())
    return f"<{kind}{pairs}>" + "".join(f"\n{child}" for child in children) + f"</{kind}>"


def attachment(java, name, to, options, **more):
    """Options read like "attack=1 consumesUnits=2*hull", in which 2 is the count."""
    tags = []
    for option, _, value in (word.partition("=") for word in options.split()):
        count, _, value = value.rpartition("*")
        tags.append(tag("option", name=option, value=value, **({"count": count} if count else {})))
    return tag("attachment", *tags, name=name, attachTo=to, javaClass=PACKAGE + java, **more)


def unit(name, options, **more):
    return attachment("UnitAttachment", "unitAttachment", name, options, **more)


def support(giver, options, name="Aid", **more):
    usual = "faction=allied side=offence dice=strength bonus=1 number=1 bonusType=aid "
    name = f"supportAttachment{name}"
    return attachment("UnitSupportAttachment", name, giver, usual + options, **more)


def terrain(name, options):
    return attachment("TerritoryEffectAttachment", "territoryEffectAttachment", name, options)


def trigger(options, player="Red", name="One"):
    return attachment("TriggerAttachment", f"triggerAttachment{name}", player, options)


def variables(**lists):
    each = (
        tag("variable", *(tag("element", name=one) for one in elements), name=name)
        for name, elements in lists.items()
    )
    return tag("variableList", *each)


def rule(name, costs, results):
    """Costs and results read like "7 PUs, 1 Oil"."""

    def tags(kind, key, text):
        pairs = (part.split(maxsplit=1) for part in text.split(", ") if part)
        return [tag(kind, quantity=count, **{key: what}) for count, what in pairs]

    parts = tags("cost", "resource", costs) + tags("result", "resourceOrUnit", results)
    return tag("productionRule", *parts, name=name)


def production(*spare, **frontiers):
    """Each player's purchases as (costs, results). Any other name is a spare frontier."""
    tags = list(spare)
    for player, purchases in frontiers.items():
        names = [f"{player}{number}" for number in range(len(purchases))]
        tags += [rule(name, *one) for name, one in zip(names, purchases, strict=True)]
        listed = (tag("frontierRules", name=name) for name in names)
        tags.append(tag("productionFrontier", *listed, name=player))
        if player in ("Red", "Blue"):
            tags.append(tag("playerProduction", player=player, frontier=player))
    return tag("production", *tags)


def game_xml(units, *attachments, prices=None, properties=(), terrains=(), more=""):
    """`units` gives each unit's options. Both players buy each for 3 PUs, unless `prices` says."""
    same = [("3 PUs", f"1 {name}") for name in units]
    flags = properties.items() if isinstance(properties, dict) else ()
    body = tag(
        "game",
        tag("info", name="Test map"),
        more,
        tag("playerList", tag("player", name="Red"), tag("player", name="Blue")),
        tag("resourceList", tag("resource", name="PUs"), tag("resource", name="Oil")),
        tag("unitList", *(tag("unit", name=name) for name in units)),
        tag("territoryEffectList", *(tag("territoryEffect", name=name) for name in terrains)),
        production(Red=same, Blue=same) if prices is None else prices,
        tag("attachmentList", *(unit(*one) for one in units.items() if one[1]), *attachments),
        tag("propertyList", *([tag("property", name=n, value=v) for n, v in flags] or properties)),
    )
    return f'<?xml version="1.0"?>\n<!DOCTYPE game SYSTEM "game.dtd">\n{body}\n'


class Read:
    """A map as the importer reads it, without the writing that would slow every test."""

    def __init__(self, xml, player="Red"):
        from balance.formats.triplea.reading import read_map

        self.map = read_map(
            xml if isinstance(xml, bytes) else xml.encode(), player, schema_of(FEATURES, "stack")
        )
        self.rules = self.map.rules
        self.units = {unit: one.fields for unit, one in self.map.units.items()}
        self.warnings = "\n".join(map(str, self.map.remarks.merged()))

    def __getitem__(self, unit):
        return self.units[unit]


def read(*arguments, player="Red", **options):
    return Read(game_xml(*arguments, **options), player)


def imported(*arguments, name="map", player=None, force=False, **options):
    return balance.import_game(game_xml(*arguments, **options), name, player=player, force=force)


def line_of(xml, text):
    return xml[: xml.index(text)].count("\n") + 1
