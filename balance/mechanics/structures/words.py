"""What claims can ask about structures, merchant ships and bombing raids."""

from collections.abc import Callable
from typing import Any

from balance.claims.words import ClaimWords, SubjectKind
from balance.combat.system import Quantity
from balance.design.arithmetic import Arithmetic
from balance.design.design import Design
from balance.design.errors import whole
from balance.mechanics.structures import bombing, levels, merchants, shipyard
from balance.mechanics.structures.rules import need

_OF_A_RAID = {
    "destroyed": Quantity("the chance that the target is destroyed", lambda _, one: one.destroyed),
    "disabled": Quantity(
        "the chance that it no longer works, destroyed or not", lambda _, one: one.disabled
    ),
    "destroyed_at": Quantity("the damage that destroys it", lambda _, one: one.target.destroyed_at),
    "mean_damage": Quantity("the mean damage that it takes", lambda _, one: one.mean_damage),
    "at_least": Quantity(
        "the chance of this much damage or more",
        lambda _, one, damage: one.at_least(whole("damage", damage, 0, 1_000_000)),
        ("damage",),
    ),
    "bombers_lost": Quantity("the mean bombers shot down", lambda _, one: one.bombers_lost),
    "price_lost": Quantity("their mean price", lambda _, one: one.price_lost),
}

KINDS: dict[str, SubjectKind] = {
    "raid": SubjectKind("a bombing raid", bombing.RaidTable, bombing.raid, lambda _: _OF_A_RAID)
}


def _of_a_structure(says: str, ask: Callable[..., Any], *more: str) -> Quantity:
    def compute(design: Design, structure: Any, *rest: Any) -> Any:
        numbers = map(Arithmetic().number, rest)
        return ask(design, levels.read_structure(design, structure), *numbers)

    return Quantity(says, compute, ("structure", *more))


def _of_a_nation(says: str, ask: Callable[[Design, str], Any]) -> Quantity:
    return Quantity(
        says, lambda design, it: ask(design, merchants.read_nation(design, it)), ("nation",)
    )


def _sunk_by(design: Design, stage: Any) -> int:
    need(design, "bombing", "strategic bombing")
    return shipyard.sunk_by(design, whole("stage", stage, 1, 100))


FUNCTIONS: dict[str, Quantity] = {
    "total_cost": _of_a_structure(
        'the PUs to have a structure, such as "factory3", on bare ground', levels.total_cost
    ),
    "total_population": _of_a_structure("the population for the same", levels.total_population),
    "builds": _of_a_structure("the units that it and the levels below it unlock", levels.builds),
    "pays_back": _of_a_structure(
        "the turns in which a level repays itself, with each population at a price",
        levels.payback,
        "price",
    ),
    "after_capture": _of_a_structure("what its captor gets, or null", levels.after_capture),
    "freed": _of_a_structure("the population that its capture gives back", levels.freed),
    "sunk_by": Quantity(
        "the bombing damage that destroys an unfinished ship", _sunk_by, ("stage",)
    ),
    "merchant_income": _of_a_nation("a nation's PUs a turn from a sea zone", merchants.income),
    "merchant_payback": _of_a_nation(
        "the turns in which its merchant ship earns its price", merchants.payback
    ),
}


def _naming(key: str, design: Design, unit: str) -> list[str]:
    need(design, "structures", "structures")
    return [one for one in design.tables("structures") if unit in design[f"structures.{one}.{key}"]]


def _unlock_level(design: Design, unit: str) -> int:
    return min(
        (len(levels.chain(design, one)) for one in _naming("unlocks", design, unit)), default=0
    )


OF_A_UNIT: dict[str, Quantity] = {
    "unlock_level": Quantity(
        "the level of the first structure that lists it; 0 if none does", _unlock_level
    ),
    "repaired_at": Quantity(
        "the structures that repair it",
        lambda design, unit: tuple(_naming("repairs", design, unit)),
    ),
}

WORDS = ClaimWords(KINDS, OF_A_UNIT, functions=FUNCTIONS)
