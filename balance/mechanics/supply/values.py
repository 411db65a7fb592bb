"""Supply's rules as plain numbers. Only what a question needs is read, and so traced."""

from balance.design.design import Design
from balance.design.errors import Fault, Lacking, Misfit, NoAnswer, at, unknown
from balance.design.numbers import scale
from balance.mechanics.supply.fill import ReachLimits
from balance.mechanics.supply.letters import city_letters
from balance.mechanics.supply.typed_map import Legend

READINGS = ("tiles", "cost")
DEPOT_SOURCE = "depot"
_REACH = "supply.reach."


def require_supply(design: Design) -> None:
    if "supply.reading" not in design:
        raise Lacking("This game has no supply rules: its rules lack [supply].")


def choice(kind: str, word: object, known: tuple[str, ...]) -> str:
    """One of the known words, however the user cases it."""
    for one in known:
        if isinstance(word, str) and word.strip().casefold() == one.casefold():
            return one
    raise unknown(kind, str(word), known)


def chosen_reading(design: Design, reading: str | None) -> str:
    """The reading asked for, or else the one in the rules."""
    require_supply(design)
    if reading is None:
        return str(design["supply.reading"])
    return choice("reading", reading, READINGS)


def city_classes(design: Design) -> tuple[str, ...]:
    require_supply(design)
    return tuple(path.removeprefix(_REACH) for path in design.rule_paths if path.startswith(_REACH))


def legend(design: Design) -> Legend:
    """A symbol is only a spelling, so no result rests on it and the read is not recorded."""
    cities = city_letters(city_classes(design))
    terrain = ((design.values[f"terrain.{name}.symbol"], name) for name in design.tables("terrain"))
    return Legend(tuple(terrain), tuple(cities.items()))


def open_ground(design: Design) -> str:
    """The first terrain that has a cost. Cities and the other markers stand on it."""
    return next(name for name in design.tables("terrain") if f"terrain.{name}.cost" in design)


def entry_cost(design: Design, terrain: str) -> int:
    """The cost to enter a terrain on foot, or 0 if it cannot be entered."""
    return int(design.get(f"terrain.{terrain}.cost") or 0)


def reach_path(source: str) -> str:
    return "supply.depot" if source == DEPOT_SOURCE else _REACH + source


def reach_of(design: Design, source: str, railhead: bool = False) -> int:
    """The Reach of a city class or a depot. It has no unit until a reading gives it one."""
    return int(design[reach_path(source)] + (design["supply.railhead"] if railhead else 0))


def budget(design: Design, reach: int, reading: str) -> ReachLimits:
    """What a Reach may spend. This one factor is all that parts the readings (EC-1675)."""
    reach_cost = reach * (design["supply.openGroundStep"] if reading == "tiles" else 1)
    return ReachLimits(reach_cost, scale(reach_cost, design["supply.extended"]))


def marcher(design: Design, unit: str | None) -> str:
    """The unit asked for, or else the one in the rules."""
    require_supply(design)
    if unit is not None:
        return design.unit(str(unit))
    try:
        with at("supply.marcher"):
            return design.unit(design["supply.marcher"])
    except Lacking as error:
        advice = "Name another to march with --unit (unit= in Python), or set supply.marcher."
        raise Lacking(f"{error} {advice}") from None


def pace_cost(design: Design, unit: str) -> int:
    """The movement cost that a unit can spend in a turn."""
    if f"{unit}.move" not in design:
        raise Lacking("This game's units have no move, so they cannot march.")
    if design.get(f"{unit}.domain") not in (None, "land"):
        raise Misfit(Fault("", f"{design.name(unit)} does not move by land", "Pick a land unit."))
    if not (move_tiles := design[f"{unit}.move"]):
        raise NoAnswer(f"{design.name(unit)} cannot march: its move is 0.")
    return int(move_tiles * design["supply.openGroundStep"])
