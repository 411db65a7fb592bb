"""Things that happen to a city while it builds, written like "12: strike bomber 2"."""

import re
from collections.abc import Callable
from typing import NamedTuple

from balance.combat.fight import MAX_TURNS, Words
from balance.design.design import Design
from balance.design.errors import Fault, Lacking, Misfit, at, bad_input, quote, whole
from balance.design.names import named, split
from balance.design.numbers import PER_MILLE, plural
from balance.design.sections import need
from balance.mechanics.production.items import Item, read_item
from balance.mechanics.production.plant import strike_effect
from balance.mechanics.production.queue import PLAYER, RIVAL, City, Order

# What follows each verb. A reorder without a place goes to the front.
USAGE = {
    "enqueue": "ITEM",
    "remove": "ITEM",
    "reorder": "ITEM [PLACE]",
    "capture": "",
    "strike": "UNIT HITS",
    "levy": "MANPOWER",
}

_EVENT = re.compile(r"(?:turn\s+)?(\d{1,9})\s*:\s*(\w+)\s*(.*)", re.IGNORECASE | re.DOTALL)


class Event(NamedTuple):
    """It happens after its turn's production; turn 0 is before the first."""

    turn: int
    verb: str
    item: Item = Item("")
    number: int = 1


def read_events(design: Design, words: Words) -> tuple[Event, ...]:
    """In order of turn, and within a turn as they were written."""
    events = []
    for text in split(words, ";"):
        with at(quote(text)):
            events.append(_event(design, text))
    return tuple(sorted(events, key=lambda event: event.turn))


def _event(design: Design, text: str) -> Event:
    if not (match := _EVENT.fullmatch(text)):
        raise bad_input("", "it is not an event", 'Write a turn and a verb, as in "12: capture".')
    turn, verb = whole("turn", int(match[1]), 0, MAX_TURNS), named("event", match[2], USAGE)
    usage, name, number = USAGE[verb], match[3], None
    front, _, last = " ".join(name.split()).rpartition(" ")
    if re.fullmatch(r"[0-9]{1,9}", last) and not design.find_unit(name):
        name, number = front, int(last)
    numbered = verb in ("strike", "levy")
    if bool(name) == (verb in ("capture", "levy")) or (
        verb != "reorder" and numbered == (number is None)
    ):
        right = f"{turn}: {verb} {usage}".strip()
        raise bad_input("", f"it does not suit {verb}", f"Write {quote(right)}.")
    event = Event(turn, verb, number=1 if number is None else number)
    if name:
        event = event._replace(item=read_item(design, name, upgrades=verb != "strike"))
    if verb == "reorder":
        whole("place", event.number, 1, design.values["production.queue"])
    if verb == "strike":
        _vet_strike(design, event.item.id, event.number)
    return event


def _vet_strike(design: Design, unit: str, hits: int) -> None:
    need(design, "strikes.defence", "works strikes")
    if not design.tables("strikeEffects"):
        raise Lacking("This game's strikes have no effects: its rules lack [strikeEffects].")
    if not design.get(f"{unit}.cityStrike"):
        cause = f"{design.name(unit)} cannot strike works, as its cityStrike is 0"
        raise Misfit(Fault("", cause, "Name a unit that can."))
    if hits > (most := design[f"{unit}.strikeRun"]):
        cause = f"{design.name(unit)} has only {plural(most, 'round')} in which to hit"
        raise Misfit(Fault("", cause, f"Use 0 to {most}."))


def happen(city: City, event: Event) -> str:
    """Apply an event, and tell what came of it."""
    return _VERBS[event.verb](city, event)


def _enqueue(city: City, event: Event) -> str:
    name = event.item.name(city.design)
    if why := city.no_room(event.item):
        return f"{name} is not enqueued. {why}"
    return f"{name} is enqueued at {city.enqueue(event.item).works}."


def _find(city: City, item: Item) -> Order | None:
    return next((order for order in city.queue if order.item == item), None)


def _remove(city: City, event: Event) -> str:
    name = event.item.name(city.design)
    if not (order := _find(city, event.item)):
        return f"{name} is not in the queue, so nothing is removed."
    city.queue.remove(order)
    unrefunded = f" The {order.works} already paid is not refunded." if order.paid else ""
    return f"{name} is removed, and the Yard keeps its {city.yard}.{unrefunded}"


def _reorder(city: City, event: Event) -> str:
    name = event.item.name(city.design)
    if not (order := _find(city, event.item)):
        return f"{name} is not in the queue, so nothing moves."
    city.queue.remove(order)
    city.queue.insert(event.number - 1, order)
    return f"{name} moves to place {city.queue.index(order) + 1} in the queue."


def _capture(city: City, _: Event) -> str:
    """The city changes hands: to the rival, or back (US-1010)."""
    before, taker = city.plant.industry, RIVAL if city.held else PLAYER
    city.plant.change_hands(taker, city.site.cap if taker == PLAYER else None)
    city.queue.clear()
    lost, after = city.wreck(PER_MILLE), city.plant.industry
    change = f"stays at {after}" if after == before else f"goes from {before} to {after}"
    emptied = "" if city.held else f" The queue and the Yard's {lost} are lost."
    return f"The {taker} takes the city, and Industry {change}.{emptied}"


def _strike(city: City, event: Event) -> str:
    design = city.design
    says = f"{event.item.name(design)} scores {plural(event.number, 'works hit')}"
    if not (effect := strike_effect(design, event.item.id, event.number)):
        return f"{says}, to no effect."
    says += f", and the Yard loses {city.wreck(design[f'strikeEffects.{effect}.yardLost'])}."
    if not design[f"strikeEffects.{effect}.dropsIndustry"]:
        return says
    if city.plant.bomb(city.turn):
        return f"{says} Industry falls to {city.plant.industry}."
    why = "is already at the bottom" if city.plant.industry == 1 else "fell too lately to fall now"
    return f"{says} Industry {why}."


def _levy(city: City, event: Event) -> str:
    city.levy(event.number)
    if city.manpower is None:
        return "The levy changes nothing, as Manpower is unlimited."
    return f"A levy of {event.number} brings Manpower to {city.manpower}."


_VERBS: dict[str, Callable[[City, Event], str]] = {
    "enqueue": _enqueue,
    "remove": _remove,
    "reorder": _reorder,
    "capture": _capture,
    "strike": _strike,
    "levy": _levy,
}
