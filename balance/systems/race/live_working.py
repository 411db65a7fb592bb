"""The working of a live duel: a script line by line, or a share as hits fall, and one fight."""

from collections.abc import Callable
from random import Random

from balance.combat.outcome import Ending, Stage, Step
from balance.combat.scripted.fights import Position
from balance.combat.scripted.lines import stages_of
from balance.combat.scripted.players import Player
from balance.combat.scripted.wording import Wording
from balance.design.errors import BadInput
from balance.design.numbers import PER_MILLE
from balance.engine.budget import Budget
from balance.engine.chain import Transition
from balance.engine.luck import RealDice
from balance.engine.sampling import SEED
from balance.systems.race import rounds
from balance.systems.race.battle import Duel, RaceBattle, Round
from balance.systems.race.duel import Hits
from balance.systems.race.formulas import DAMAGE, HP, SHARE, fields_read
from balance.systems.race.live_duel import LiveDuel


class _ShownDuel:
    """A duel on its own, as the working of a written rule follows a fight."""

    def __init__(self, duel: Duel, hits: Hits, wording: Wording) -> None:
        self._played = played = LiveDuel(duel, wording.read)
        self.arena, self.start, self.names = played.arena, played.starting(hits), played.names

    def steps(
        self, player_of: Callable[[str], Player | None], budget: Budget
    ) -> Transition[Position]:
        # A seed of its own, or the rounds would repeat the opening's rolls.
        dice = RealDice(Random(SEED + 1))
        return self._played.steps(
            player_of, budget, lambda fought: dice.chance(fought.share), remembers=False
        )

    def ending(self, position: Position) -> Ending:
        return Ending(*self.arena.hits(position[1]))


def live_stages(battle: RaceBattle) -> list[Stage]:
    """For the first duel of the battle, with no damage from flak or shells."""
    target, duel = next((index, duel) for index, duel in enumerate(battle.duels[0]) if duel)
    assert duel.race.live
    hits, wording = (battle.attackers[0], battle.defenders[target]), Wording(duel.race.live.design)
    try:
        stages = [
            *_worn_down(duel.race, hits),
            *stages_of(_ShownDuel(duel, hits, wording), wording),
        ]
    except BadInput:
        # The battle was solved, so the fault lies in a state that it never reaches.
        return []
    notes = ["the first duel"] if len(battle.attackers) + len(battle.defenders) > 2 else []
    if duel.flak or battle.salvos[target]:
        notes.append(f"if {'flak misses' if duel.flak else 'no shell hits'}")
    if not notes:
        return stages
    return [Stage(f"{stage.title}: {', '.join(notes)}", stage.steps) for stage in stages]


def _worn_down(fought: Round, hits: Hits) -> list[Stage]:
    """The formulas that read hp, with each side in turn on half its hits and on its last."""
    assert fought.live
    design, (own, other), steps = fought.live.design, hits, []
    pairs = [(left, other) for left in (-(-own // 2), 1)]
    pairs += [(own, left) for left in (-(-other // 2), 1)]
    for ours, theirs in dict.fromkeys(pair for pair in pairs if pair != hits):
        now, at = rounds.now(fought, (ours,), (theirs,)), f"on {ours} hp against {theirs}"
        if HP in fields_read(design.values[SHARE]):
            steps.append(Step(f"share {at}", now.share * PER_MILLE, (SHARE,)))
        if HP in fields_read(design.values[DAMAGE]):
            steps.append(Step(f"{at}, it deals {now.dealt} or takes {now.taken}", None, (DAMAGE,)))
    return [Stage("As hits are lost", tuple(steps))] if steps else []
