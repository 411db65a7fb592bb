"""Law 3: no unit is at least as good as another in every way (US-1660).

Each comparison stops at the first way in which a rival is worse, so most pairs read very little.
"""

from collections.abc import Iterator

from balance.design.design import Design
from balance.design.errors import Lacking, TooLarge, unknown

MOST_UNITS = 300


def has_law(design: Design) -> bool:
    return "domination.more" in design


def dominators(design: Design, unit: str, *, restrictions: bool = True) -> tuple[str, ...]:
    """The units that strictly dominate one. Without `restrictions`, every flag is a capability."""
    rivals = _no_worse(design, unit, ("less", "more"), restrictions)
    return tuple(rival for rival, better in rivals if better)


def matchers(design: Design, unit: str) -> tuple[str, ...]:
    """The units that can do all that one can, whatever they cost (US-1680)."""
    return tuple(rival for rival, _ in _no_worse(design, unit, ("more",), restrictions=True))


def _fields(design: Design, which: str) -> tuple[str, ...]:
    if not has_law(design):
        raise Lacking("This game has no domination law: its rules lack [domination].")
    fields: tuple[str, ...] = design[f"domination.{which}"]
    for field in fields:
        if not _comparable(design, field, which):
            known = (name for name in design.schema.fields if _comparable(design, name, which))
            raise unknown("comparable stat", field, known, f"domination.{which}")
    return fields


def _comparable(design: Design, field: str, which: str) -> bool:
    sample = design.values.get(f"{design.units[0]}.{field}")
    return sample is not None if which == "same" else isinstance(sample, int)


def _no_worse(
    design: Design, unit: str, kinds: tuple[str, ...], restrictions: bool
) -> Iterator[tuple[str, bool]]:
    """Each rival that is worse in no way, and whether it is better in any."""
    if len(design.units) > MOST_UNITS:
        raise TooLarge(f"Domination is checked for rosters of up to {MOST_UNITS} units.")
    rivals = [rival for rival in design.units if rival != unit]
    for field in _fields(design, "same"):
        own = design[f"{unit}.{field}"]
        rivals = [rival for rival in rivals if design[f"{rival}.{field}"] == own]
    # Lacking a restrictive flag is a merit, as having any other is.
    restrictive = set(design["domination.restrictive"] if restrictions else ())
    own_merits = restrictive.symmetric_difference(design.get(f"{unit}.flags") or ())
    stats = [(f, 1 if kind == "more" else -1) for kind in kinds for f in _fields(design, kind)]
    for rival in rivals:
        merits = restrictive.symmetric_difference(design.get(f"{rival}.flags") or ())
        if not merits >= own_merits:
            continue
        better = merits > own_merits
        for field, way in stats:
            lead = way * (design[f"{rival}.{field}"] - design[f"{unit}.{field}"])
            if lead < 0:
                break
            better |= lead > 0
        else:
            yield rival, better
