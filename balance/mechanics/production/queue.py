"""One city's production queue and Yard, a round at a time (US-1150 to US-1300)."""

from collections.abc import Iterator
from dataclasses import dataclass

from balance.design.design import Design
from balance.design.numbers import scale
from balance.mechanics.production import building
from balance.mechanics.production.items import Item
from balance.mechanics.production.plant import Plant
from balance.mechanics.production.site import Site

PLAYER, RIVAL = "player", "rival"


@dataclass(eq=False)
class Order:
    """Its prices are fixed when it is enqueued (US-200). `paid` means Awaiting Levy."""

    item: Item
    works: int
    manpower: int
    enqueued: int
    paid: bool = False


class City:
    """Works are conserved: `earned == spent + yard + discarded`.

    `destroyed` is the part of `discarded` that capture and strikes took from the Yard.
    """

    def __init__(self, design: Design, site: Site) -> None:
        self.design, self.site = design, site
        self.plant = Plant(design, site.industry, PLAYER)
        self.queue: list[Order] = []
        self.owned, self.manpower = list(site.owned), site.manpower
        self.turn = self.yard = self.earned = self.spent = self.discarded = self.destroyed = 0
        self._refusals: dict[tuple[Item, int], str | None] = {}
        self._outputs: dict[int, int] = {}

    @property
    def held(self) -> bool:
        return self.plant.holder == PLAYER

    @property
    def output(self) -> int:
        """The Works that a round gives the player."""
        if not self.held:
            return 0
        if (industry := self.plant.industry) not in self._outputs:
            self._outputs[industry] = self.site.output(self.design, industry)
        return self._outputs[industry]

    def refusal(self, item: Item) -> str | None:
        """Why an order for the item is Stalled."""
        if (key := (item, self.plant.industry)) not in self._refusals:
            self._refusals[key] = building.refusal(self.design, self.site, *key)
        return self._refusals[key]

    def head(self) -> Order | None:
        """The order being funded. One that awaits its levy holds the head (US-1260, US-1280)."""
        head = None
        for order in self.queue:
            if (order.paid or head is None) and not self.refusal(order.item):
                if order.paid:
                    return order
                head = order
        return head

    def no_room(self, item: Item) -> str | None:
        """Why the queue will not take an order."""
        if not self.held:
            return "The rival holds the city."
        if len(self.queue) >= (most := self.design["production.queue"]):
            return f"The queue is full at {most}."
        if item.level and any(order.item.level for order in self.queue):
            return "The queue already holds an upgrade, and may hold only one."
        return None

    def enqueue(self, item: Item) -> Order:
        assert not self.no_room(item)
        held = [*self.owned, *(order.item.id for order in self.queue if not order.item.level)]
        works, manpower = building.prices(self.design, self.site, item, held)
        works = self.plant.rebuild_price(item.level, works, self.turn)
        self.queue.append(Order(item, works, manpower, self.turn))
        return self.queue[-1]

    def levy(self, manpower: int) -> None:
        if self.manpower is not None:
            self.manpower += manpower

    def accrue(self) -> int:
        """Start a round: fill the Yard to its cap, and return the overflow (US-1230, US-1240)."""
        self.plant.end_round()
        self.turn += 1
        self.levy(self.site.levy)
        design, head, works = self.design, self.head(), self.output
        total, cap = self.yard + works, head.works if head else works
        if head and total > cap and design["production.surplus"] == "carried":
            cap += works
        if self.yard > cap and design["production.banked"] == "kept":
            cap = self.yard
        self.yard = min(total, cap)
        self.earned += works
        self.discarded += total - self.yard
        return total - self.yard

    def completions(self) -> Iterator[Order]:
        """Complete what the round can. The caller may enqueue between one order and the next."""
        for _ in range(self.site.completions):
            order = self.head()
            if order is None or not self._pay(order):
                return
            self.queue.remove(order)
            if order.item.level:
                # This round's Works are in already, so the new level first counts in the next.
                self.plant.upgrade()
                yield order
                return
            self.owned.append(order.item.id)
            yield order

    def lacks_manpower(self, order: Order) -> bool:
        return self.manpower is not None and self.manpower < order.manpower

    def owes(self, order: Order) -> int:
        """The Works that an order has yet to take from the Yard."""
        paid_up = order.paid and self.design["production.levy"] == "pays-once"
        return 0 if paid_up else order.works

    def _pay(self, order: Order) -> bool:
        short = self.lacks_manpower(order)
        if (short and order.paid) or self.yard < (works := self.owes(order)):
            return False
        self.yard -= works
        self.spent += works
        order.paid = True
        if not short:
            self.levy(-order.manpower)
        return not short

    def wreck(self, permille: int) -> int:
        """Destroy part of the Yard, and return how much."""
        lost = scale(self.yard, permille)
        self.yard -= lost
        self.discarded += lost
        self.destroyed += lost
        return lost
