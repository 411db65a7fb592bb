"""One game from its first turn to its last."""

from collections.abc import Iterator, Sequence

from balance.design.numbers import PER_MILLE
from balance.mechanics.campaign.commander import Commander, RandomCommander
from balance.mechanics.campaign.rules import PlayerSettings
from balance.mechanics.campaign.world import SEATS, World

_RANDOM = PlayerSettings.model_construct(odds=PER_MILLE)


def turns_of(world: World, players: Sequence[PlayerSettings | None]) -> Iterator[int]:
    """Play, and give each turn as it ends. The first seat moves first. None acts by chance."""
    commanders = [
        Commander(world, seat, one) if one else RandomCommander(world, seat, _RANDOM)
        for seat, one in zip(SEATS, players, strict=True)
    ]
    while world.turn < world.model.turns and conqueror(world) is None:
        world.turn += 1
        for commander in commanders:
            world.produce(commander.seat, commander.order)
        for commander in commanders:
            commander.act()
            world.starve(commander.seat)
        yield world.turn


def conqueror(world: World) -> int | None:
    enough = len(world.cities) * world.model.design["campaign.conquest"]
    for seat in SEATS:
        if not world.held[1 - seat] or len(world.held[seat]) * PER_MILLE >= enough:
            return seat
    return None


def leader(world: World) -> int | None:
    """The seat that has conquered, or else that is ahead on the score."""
    if (seat := conqueror(world)) is not None:
        return seat
    first, second = map(world.score, SEATS)
    return None if first == second else 0 if first > second else 1
