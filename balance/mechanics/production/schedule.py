"""Playing a build order through a city's queue, with any events, and keeping the record."""

from collections import deque
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from balance.combat.fight import MAX_TURNS
from balance.design.design import Design
from balance.design.errors import TooLarge, at, bad_input, whole
from balance.mechanics.production.events import Event, happen, read_events
from balance.mechanics.production.items import Item, read_items
from balance.mechanics.production.queue import City, Order
from balance.mechanics.production.site import Site, SiteTable, read_site

LONGEST = 10_000

Doing = Literal["building", "awaiting levy", "stalled", "idle", "captured"]


class PlanTable(SiteTable):
    orders: Any
    turns: int | None = None
    events: Any = ()


@dataclass(frozen=True)
class ResolvedPlan:
    """A plan with every name resolved. Without `turns` it runs until nothing more can happen."""

    site: Site
    items: tuple[Item, ...]
    events: tuple[Event, ...]
    turns: int | None


class Turn(NamedTuple):
    """A turn's production, and the Yard and value once its events are over.

    `value` is the price of the units finished, with the Works put towards the next one.
    """

    turn: int
    doing: Doing
    item: Item | None
    industry: int
    output: int
    overflow: int
    stalled: int
    yard: int
    value: int
    manpower: int | None


class Completion(NamedTuple):
    item: Item
    turn: int
    price: int
    enqueued: int


class Waiting(NamedTuple):
    """An order that is not finished. `reason` is set if it cannot advance as things stand."""

    item: Item
    state: Literal["building", "queued", "awaiting levy", "stalled", "not enqueued"]
    price: int | None
    reason: str | None


def read_script(design: Design, table: PlanTable) -> ResolvedPlan:
    site = read_site(design, table)
    with at("orders"):
        items = read_items(design, table.orders)
    with at("events"):
        events = read_events(design, table.events)
    if not items and not events:
        raise bad_input("orders", "nothing is ordered", f"Name a unit, as in {design.units[0]}.")
    turns = None if table.turns is None else whole("turns", table.turns, 1, MAX_TURNS)
    return ResolvedPlan(site, items, events, turns)


class Schedule:
    """Each item is enqueued when the one before it completes, or stalls (US-1050)."""

    def __init__(self, design: Design, script: ResolvedPlan) -> None:
        self.design, self.script, self.city = design, script, City(design, script.site)
        self.turns: list[Turn] = []
        self.completed: list[Completion] = []
        self.notes: list[tuple[int, str]] = []
        self._pending, self._events = list(script.items), deque(script.events)
        self._planned: set[Order] = set()
        self._stalled: set[Order] = set()
        self._units_value = 0
        self._feed()
        self._befall()
        while self.city.turn < script.turns if script.turns else self._can_change():
            if self.city.turn == LONGEST:
                raise TooLarge(f"This plan runs past turn {LONGEST:,}. Give it a number of turns.")
            self._play_turn()

    @property
    def value(self) -> int:
        head = self.city.head()
        if head is None or head.item.level:
            return self._units_value
        return self._units_value + (head.works if head.paid else min(self.city.yard, head.works))

    def waiting(self) -> list[Waiting]:
        city, head, found = self.city, self.city.head(), []
        for order in city.queue:
            if why := city.refusal(order.item):
                found.append(Waiting(order.item, "stalled", order.works, why))
            elif order.paid:
                found.append(Waiting(order.item, "awaiting levy", order.works, self._stuck(order)))
            elif order is head:
                found.append(Waiting(order.item, "building", order.works, self._stuck(order)))
            else:
                found.append(Waiting(order.item, "queued", order.works, None))
        for item in self._pending:
            why = None if head else (city.held and city.refusal(item)) or city.no_room(item)
            found.append(Waiting(item, "not enqueued", None, why))
        return found

    def break_even(self) -> int | None:
        """The turn from which the upgrades have earned more than they cost, if all else stays."""
        prices = {done.turn: done.price for done in self.completed if done.item.level}
        if not prices:
            return None
        net = raised = behind = 0
        for turn in self.turns:
            if turn.doing != "captured":
                net += self._gain(turn.industry, raised)
            if turn.turn in prices:
                net, raised = net - prices[turn.turn], raised + 1
            behind = behind if net > 0 else turn.turn
        if net > 0:
            return behind + 1
        gain = self._gain(self.city.plant.industry, raised) if self.city.held else 0
        return self.city.turn + -net // gain + 1 if gain > 0 else None

    def _gain(self, industry: int, raised: int) -> int:
        output, without = self.script.site.output, max(1, industry - raised)
        return output(self.design, industry) - output(self.design, without) if raised else 0

    def _stuck(self, order: Order) -> str | None:
        """Why an order that is not Stalled will never complete unless something happens."""
        city, name = self.city, order.item.name(self.design)
        if order.paid and city.lacks_manpower(order) and not city.site.levy:
            has = f"the player has {city.manpower} and no levy"
            return f"{name} needs {order.manpower} Manpower, and {has}."
        if not city.output and city.yard < city.owes(order):
            return f"{name} needs {order.works} Works, and the city produces none."
        return None

    def _can_change(self) -> bool:
        head = self.city.head()
        return bool(self._events) or (head is not None and not self._stuck(head))

    def _play_turn(self) -> None:
        city = self.city
        head, industry, output = city.head(), city.plant.industry, city.output
        stalled, overflow = len(self._stalled), city.accrue()
        doing: Doing = "building" if head else "stalled" if stalled else "idle"
        if head and head.paid:
            doing = "awaiting levy"
        for order in city.completions():
            self.completed.append(Completion(order.item, city.turn, order.works, order.enqueued))
            self._units_value += 0 if order.item.level else order.works
            self._feed()
        if doing == "building" and head and head.paid and head in city.queue:
            needs = f"needs {head.manpower} Manpower, and the player has {city.manpower}"
            self._note(f"{head.item.name(self.design)} is paid for, but {needs}.")
        doing = doing if city.held else "captured"
        self._befall()
        produced = (city.turn, doing, head.item if head else None, industry, output, overflow)
        self.turns.append(Turn(*produced, stalled, city.yard, self.value, city.manpower))

    def _befall(self) -> None:
        """This turn's events, and what the plan does about them."""
        city, any_happened = self.city, False
        while self._events and self._events[0].turn == city.turn:
            event, any_happened = self._events.popleft(), True
            if event.verb == "capture":
                # The plan takes up its lost orders again if the city comes back.
                self._pending[:0] = [order.item for order in city.queue if order in self._planned]
            self._note(happen(city, event))
        if any_happened:
            self._feed()

    def _feed(self) -> None:
        city, place = self.city, 0
        while place < len(self._pending) and not any(
            order in self._planned and not city.refusal(order.item) for order in city.queue
        ):
            if city.no_room(self._pending[place]):
                place += 1
            else:
                self._planned.add(city.enqueue(self._pending.pop(place)))
        stalled = [order for order in city.queue if city.refusal(order.item)]
        for order in stalled:
            if order not in self._stalled:
                self._note(f"Stalled: {city.refusal(order.item)}")
        self._stalled = set(stalled)

    def _note(self, text: str) -> None:
        self.notes.append((self.city.turn, text))
