"""`[plan.NAME]` tables, and what a claim can ask of a build order."""

from collections.abc import Callable
from itertools import groupby
from typing import Any

from balance.claims.words import SubjectKind, SubjectWorking
from balance.combat.outcome import Stage, Step
from balance.combat.system import Quantity
from balance.design.design import Design
from balance.design.errors import NoAnswer, whole
from balance.design.numbers import plural
from balance.mechanics.production.items import read_item
from balance.mechanics.production.schedule import (
    LONGEST,
    Completion,
    PlanTable,
    ResolvedPlan,
    Schedule,
    read_script,
)


def _of(says: str, ask: Callable[..., Any], *arguments: str) -> Quantity:
    def compute(design: Design, script: ResolvedPlan, *given: Any) -> Any:
        return ask(Schedule(design, script), *given)

    return Quantity(says, compute, arguments)


def _all(played: Schedule, item: Any) -> list[Completion]:
    wanted = read_item(played.design, item)
    return [done for done in played.completed if done.item == wanted]


def _last(played: Schedule, item: Any) -> Completion:
    if found := _all(played, item):
        return found[-1]
    raise NoAnswer(f"The plan does not complete {item}.")


def _built(played: Schedule, item: Any, turn: Any) -> int:
    last = whole("turn", turn, 0, LONGEST)
    return sum(done.turn <= last for done in _all(played, item))


def _turns_for(played: Schedule, item: Any) -> int:
    done = _last(played, item)
    return done.turn - done.enqueued


_QUANTITIES = {
    "completions": _of(
        "the list of turns on which its orders complete",
        lambda played: tuple(done.turn for done in played.completed),
    ),
    "turn_of": _of(
        "the turn on which it last completes a unit or upgrade",
        lambda played, item: _last(played, item).turn,
        "item",
    ),
    "turns_for": _of("the turns from ordering that one to completing it", _turns_for, "item"),
    "price_of": _of(
        "the price paid for that one", lambda played, item: _last(played, item).price, "item"
    ),
    "built": _of("how many of an item it has completed by a turn", _built, "item", "turn"),
    "yard": _of("the Yard at the end", lambda played: played.city.yard),
    "value": _of(
        "the price of the units built, plus what is put towards the next",
        lambda played: played.value,
    ),
    "earned": _of("all that the city produced", lambda played: played.city.earned),
    "spent": _of("all that its orders took from the Yard", lambda played: played.city.spent),
    "discarded": _of(
        "all that overflowed the Yard or was destroyed in it", lambda played: played.city.discarded
    ),
    "overflows": _of(
        "the number of turns on which the Yard overflowed",
        lambda played: sum(turn.overflow > 0 for turn in played.turns),
    ),
    "industry": _of("the city's Industry at the end", lambda played: played.city.plant.industry),
    "output": _of("what the city produces a turn at the end", lambda played: played.city.output),
    "stalled": _of(
        "the number of orders Stalled at the end",
        lambda played: sum(order.state == "stalled" for order in played.waiting()),
    ),
    "break_even": _of(
        "the turn from which its upgrades have earned more than they cost", Schedule.break_even
    ),
}


def _working(design: Design, script: ResolvedPlan) -> SubjectWorking:
    played, orders = Schedule(design, script), {}
    for item, turn, price, enqueued in played.completed:
        outputs = sorted({one.output for one in played.turns if enqueued < one.turn <= turn})
        pace = f"{plural(turn - enqueued, 'turn')} at {' or '.join(map(str, outputs))} a turn"
        says = f"{item.name(design)} costs {price}: {pace}, so it is done on turn"
        orders[Step(says, turn)] = f"turn_of({item.id})"
    city, turns = played.city, len(played.turns)
    since = plural(turns - max((done.turn for done in played.completed), default=0), "turn")
    prices = " + ".join(str(done.price) for done in played.completed if not done.item.level) or "0"
    totals = {
        Step("what the city makes a turn", city.output): "output",
        Step(f"in the Yard, {since} after the last order was done", city.yard): "yard",
        Step(f"value: units of {prices}, and what is put towards the next", played.value): "value",
    }
    if even := played.break_even():
        totals[Step("the upgrades' extra output passes their price on turn", even)] = "break_even"
    runs = ((item.name(design), len(list(same))) for item, same in groupby(script.items))
    title = ", ".join(f"{count} × {name}" if count > 1 else name for name, count in runs)
    stages = [Stage("Each order", tuple(orders)), Stage(f"At turn {turns}", tuple(totals))]
    return SubjectWorking(f"Building {title}", stages, orders | totals)


PLAN = SubjectKind(
    "a build order",
    PlanTable,
    read_script,
    lambda _: _QUANTITIES,
    naming={"preset": "presets", "traits": "traits"},
    working=_working,
)
