"""Playing a written rule on units: one script's exits, whole fights, and the working."""

from balance.combat.scripted.arena import Arena
from balance.combat.scripted.fights import estimate, final_states, play, results, solve, vet
from balance.combat.scripted.lines import working
from balance.combat.scripted.matchups import clashes, duel_wins, round_robin
from balance.combat.scripted.players import player
from balance.combat.scripted.slips import slips
from balance.combat.scripted.symbolic import formula

__all__ = [
    "Arena",
    "clashes",
    "duel_wins",
    "estimate",
    "final_states",
    "formula",
    "play",
    "player",
    "results",
    "round_robin",
    "slips",
    "solve",
    "vet",
    "working",
]
