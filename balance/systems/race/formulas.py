"""What the share and damage formulas and the scripts may name, and which of it changes."""

from functools import lru_cache

from balance.design.design import Design
from balance.design.errors import bad_input, quote
from balance.design.formula import parse, unknown_name
from balance.design.names import means_hp

SHARE, DAMAGE = "combat.share", "combat.damage"
ROUND, OPENING, STATE = "combat.round", "combat.opening", "combat.state"
HP = "hp"
SCRIPT_NAMES = ("attacker", "defender", "when", "A", "D", "share", "deals", "takes")
PLAIN_ROUND = """\
if chance(share / 1000):
    defender.hp -= deals
else:
    attacker.hp -= takes
"""


def has_script(design: Design, path: str) -> bool:
    return bool(design.values.get(path, "").strip())


def is_scripted(design: Design) -> bool:
    return has_script(design, ROUND) or has_script(design, OPENING)


def live_fields(design: Design) -> tuple[str, ...]:
    """What changes in a duel, in the order that a unit's state holds it."""
    return _live_fields(design.rule_paths)


@lru_cache(maxsize=16)
def _live_fields(rule_paths: tuple[str, ...]) -> tuple[str, ...]:
    return HP, *(path.rpartition(".")[2] for path in rule_paths if path.startswith(f"{STATE}."))


@lru_cache(maxsize=256)
def fields_read(formula: str) -> frozenset[str]:
    return frozenset(name.rpartition(".")[2] for name in parse(formula).names())


def varies(design: Design) -> bool:
    """Whether the share or the damage can change from one round to the next."""
    read = fields_read(design.values[SHARE]) | fields_read(design.values[DAMAGE])
    return HP in read or any(f"{STATE}.{name}" in design for name in read)


def is_live(design: Design) -> bool:
    """Whether a duel has to be followed round by round."""
    return is_scripted(design) or varies(design)


def has_counter(design: Design) -> bool:
    if not has_script(design, ROUND):
        return False
    from balance.combat.scripted import counters

    return counters.has_counter(design)


def tables_read(design: Design) -> tuple[str, ...]:
    if not is_scripted(design):
        return ()
    from balance.design import script

    texts = (design.values[path] for path in (OPENING, ROUND) if has_script(design, path))
    found = (script.mentions(script.parse(text), design.rule_paths) for text in texts)
    return tuple(dict.fromkeys(table for one in found for table in one.tables))


def vet(design: Design) -> None:
    fields = [*design.schema.fields, *live_fields(design)]
    for name in live_fields(design):
        if name in design.schema.fields:
            place = f"stats.{HP}" if name == HP else f"{STATE}.{name}"
            raise bad_input(place, f"units already have {quote(name)}", "Rename it.")
    sides = [f"{who}.{field}" for who in ("attacker", "defender") for field in fields]
    targets = [f"target.{field}" for field in fields]
    _vet_formula(design, SHARE, ["A", "D"], sides)
    _vet_formula(design, DAMAGE, ["own", "other"], [*fields, *sides, *targets])
    if is_scripted(design):
        from balance.combat import scripted  # Most games have no script, and start sooner.

        scripted.vet(design, SCRIPT_NAMES)


def _vet_formula(design: Design, path: str, strengths: list[str], others: list[str]) -> None:
    formula, known = parse(design.values[path]), [*strengths, *others]
    for name in (*formula.names(), *formula.paths()):
        if name in known:
            continue
        who, dot, field = name.rpartition(".")
        if field == HP or means_hp(field):
            meant = f"{who}{dot}{HP}" if f"{who}{dot}{HP}" in known else f"attacker.{HP}"
            raise bad_input(path, f"no name {quote(name)}", f"Did you mean {quote(meant)}?")
        raise unknown_name(name, known if len(name) > 2 else strengths, path)


def slips(design: Design) -> tuple[str, ...]:
    # Both are read, so that the desk asks again once either is written.
    if not any([design.get(ROUND), design.get(OPENING)]):
        return ()
    from balance.combat import scripted

    return scripted.slips(design)


def full_hits_notes(design: Design) -> tuple[str, ...]:
    """A formula that reads hits and never hp may have meant the wounded to fight weaker."""
    notes = []
    for path in (SHARE, DAMAGE):
        names = [name for name in parse(design[path]).names() if name.split(".")[-1] == "hits"]
        if names and HP not in fields_read(design[path]):
            left = names[0].removesuffix("hits") + HP
            notes.append(
                f"{path} reads {names[0]}, which is the full figure and never falls. "
                f"For the hits left, write {left}."
            )
    return tuple(notes)
