"""A fight as plain numbers. Nothing below this reads the design."""

from typing import NamedTuple

Strengths = tuple[int, ...]


class Shot(NamedTuple):
    """The faces of the die on which a shot hits, a hit kills, and a kill passes through."""

    hits: int
    kills: int
    passes: int


HARMLESS = Shot(0, 0, 0)


class Shooter(NamedTuple):
    """One unit type in a stack. `shots` has its shot at each of the enemy's kinds."""

    rate: int
    morale: int
    initiative: int
    shots: tuple[Shot, ...]


class D20Stack(NamedTuple):
    """`start` has each unit's strength, and `kind_of` its place in `kinds`."""

    kinds: tuple[Shooter, ...]
    kind_of: tuple[int, ...]
    start: Strengths

    def volleys(self, strengths: Strengths) -> list[int]:
        """The shots that each kind has in a turn."""
        shots = [0] * len(self.kinds)
        for kind, strength in zip(self.kind_of, strengths, strict=True):
            shots[kind] += strength * self.kinds[kind].rate
        return shots

    @property
    def most_shots(self) -> int:
        return sum(self.volleys(self.start))

    @property
    def harmless(self) -> bool:
        return all(shot == HARMLESS for kind in self.kinds for shot in kind.shots)

    def twins(self) -> list[list[int]]:
        """The places of the units that nothing tells apart, in groups."""
        groups: dict[tuple[int, int], list[int]] = {}
        for place, key in enumerate(zip(self.kind_of, self.start, strict=True)):
            groups.setdefault(key, []).append(place)
        return list(groups.values())


class Initiative(NamedTuple):
    """How the initiative rolls become a firing order."""

    die: int
    tie: str
    even: bool


class D20Battle(NamedTuple):
    """The flags are rulings. One that cannot matter to this fight keeps its default."""

    attackers: D20Stack
    defenders: D20Stack
    die: int
    initiative: Initiative
    turns: int | None
    rolls_each_turn: bool = True
    only_living_fire: bool = True
    chains: bool = True
    fires_in_order: bool = True
    best_leads: bool = True
    losses_count: bool = True

    @property
    def stacks(self) -> tuple[D20Stack, D20Stack]:
        return self.attackers, self.defenders
