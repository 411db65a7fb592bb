"""`[fight.NAME]` tables, and what a claim can ask of a fight."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from balance.claims.words import SubjectKind, SubjectWorking
from balance.combat.casualties import price_lost
from balance.combat.fight import Fight, Fighter, read_fight
from balance.combat.guns import bombarding, read_bombard
from balance.combat.outcome import SIDES, Method, Outcome, Side
from balance.combat.steps import whole_working
from balance.combat.system import Quantity, has_tactics
from balance.design.design import Design
from balance.design.errors import Lacking, NoAnswer, TooLarge, unknown
from balance.design.numbers import Chance
from balance.design.schema import Record


class FightTable(Record):
    attackers: Any
    defenders: Any
    when: Any = None
    support: Any = None
    turns: int | None = None
    losses: str | None = None
    retreat: Any = None
    keep_land: bool = False
    submerge: str | None = None
    second_wave: Any = None
    bombard: int | None = None


def _prepare(design: Design, table: FightTable) -> Fight:
    terms = dict(table)
    bombard = read_bombard(design, terms.pop("bombard"))
    return bombarding(design, read_fight(design, **terms), bombard)


def _refuse_samples(method: Method) -> None:
    if method == "sampled":
        raise TooLarge("This fight is large enough to be sampled, which cannot settle a claim.")


def chance_of(result: str, design: Design, fight: Fight) -> Chance:
    results, method = design.system.results(design, fight)
    _refuse_samples(method)
    return results[result]


def _asked(ask: Callable[..., Chance], design: Design, fight: Fight, *arguments: Any) -> Chance:
    outcome = design.system.solve(design, fight)[0]
    _refuse_samples(outcome.method)
    return ask(outcome, *arguments)


def _of(says: str, ask: Callable[..., Chance], *arguments: str) -> Quantity:
    return Quantity(says, partial(_asked, ask), arguments)


def _hits_left_if_won(outcome: Outcome) -> Chance:
    if not outcome.results["win"]:
        raise NoAnswer("The attackers never win this fight.")
    left = outcome.mean(lambda end: end.hits_left("attacker") if end.result == "win" else 0)
    return left / outcome.results["win"]


def _losses(side: Side) -> dict[str, Quantity]:
    return {
        f"{side}_hits_lost": _of(
            f"the mean hits that the {side}s lose", lambda o: o.losses(side).hits_lost
        ),
        f"{side}_units_lost": _of(
            f"the mean units that the {side}s lose", lambda o: o.losses(side).units_lost
        ),
        f"{side}_loses_a_unit": _of(
            f"the chance that the {side}s lose any unit",
            lambda o: o.mean(lambda end: o.units_lost(end, side) > 0),
        ),
    }


_LEFT = {
    "win": "only the attackers are",
    "loss": "only the defenders are",
    "both_destroyed": "nobody is",
    "undecided": "both sides are",
}
_OF_ANY_FIGHT = {
    **{
        r: Quantity(f"the chance that {who} left", partial(chance_of, r))
        for r, who in _LEFT.items()
    },
    **_losses("attacker"),
    **_losses("defender"),
    "hits_left_if_won": _of("the attackers' mean hits left, given a win", _hits_left_if_won),
}


def _swing(design: Design, fight: Fight) -> Chance:
    outcome = design.system.solve(design, fight)[0]
    _refuse_samples(outcome.method)
    lost, destroyed = (price_lost(design, fight, outcome, side) for side in SIDES)
    return destroyed - lost


_SWING = Quantity("the mean price that the defenders lose, less that of the attackers", _swing)


def _takes(outcome: Outcome) -> Chance:
    if outcome.takes is None:
        raise NoAnswer("Only a battle on land takes a territory.")
    return outcome.takes


_OF_TACTICS = {
    "retreats": _of("the chance that the attackers withdraw", lambda outcome: outcome.retreats),
    "takes": _of("the chance of a win with a land unit left to take the territory", _takes),
}


def _quantities(design: Design) -> Mapping[str, Quantity]:
    tactics = _OF_TACTICS if has_tactics(design.system) else {}
    return {**_OF_ANY_FIGHT, "swing": _SWING, **tactics, **design.system.figures}


def _working(design: Design, fight: Fight) -> SubjectWorking:
    return SubjectWorking(fight.title(design), whole_working(design, fight))


FIGHT = SubjectKind(
    "a fight", FightTable, _prepare, _quantities, naming={"when": "conditions"}, working=_working
)


def named_fight(design: Design, tables: Mapping[str, Any], name: str | None) -> Fight:
    """A fight that the claims name. By default the first that this roster has the units for."""
    fights = {key: one.table for key, one in tables.items() if one.kind == "fight"}
    if name is not None and name not in fights:
        raise unknown("fight", name, fights)
    if name is not None:
        return _prepare(design, fights[name])
    for table in fights.values():
        with suppress(Lacking):
            return _prepare(design, table)
    first = (Fighter(design.units[0]),)
    return Fight(first, first)
