"""A fight reduced to plain numbers. Below this, only a live round reads stats or floors."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from balance.design.design import Design
from balance.systems.race.strengths import Fire, Meeting


@dataclass(frozen=True, eq=False)
class LiveRound:
    """What it takes to work a round out again as a fight goes on, or to play its script.

    With `varies`, a formula reads hp or a state variable. Siege multiplies hits dealt by `factor`.
    """

    design: Design
    meeting: Meeting
    when: tuple[str, ...]
    answered: bool
    varies: bool
    factor: int = 1
    known: dict[Any, "Round"] = field(default_factory=dict)


class Round(NamedTuple):
    """With chance `share` the firer removes `dealt` hits; otherwise it loses `taken`.

    `rounded` is set when the share is irrational and so is held to 15 places. If it is
    `live`, these are only its figures as the fight starts.
    """

    kind: Fire
    attack: int
    defence: int
    share: Fraction
    dealt: int
    taken: int
    rounded: bool = False
    live: LiveRound | None = None


class Duel(NamedTuple):
    """One attacker against one defender. `suppressed` replaces `race` once a shell has hit."""

    race: Round
    suppressed: Round | None = None
    flak: Round | None = None
    ambush: bool = False
    limit: int | None = None


class Shellfire(NamedTuple):
    """One gun's shells. `suppressed` is the round once an earlier shell has hit."""

    shots: int
    shell: Round
    suppressed: Round


@dataclass(frozen=True)
class RaceBattle:
    """`attackers` and `defenders` are starting hits.

    `duels[a][d]` is None where attacker `a` cannot engage defender `d`; `salvos[d]` is what the
    supporting guns would fire at `d`. They fire for `bombard` turns, the last being the first
    of the attack.
    """

    attackers: tuple[int, ...]
    defenders: tuple[int, ...]
    duels: tuple[tuple[Duel | None, ...], ...]
    salvos: tuple[tuple[Shellfire, ...], ...]
    expendable: frozenset[int] = frozenset()
    turns: int = 1
    run_order: str = "given"
    ambush_once: bool = False
    bombard: int = 1
    is_live: bool = False

    def lone_duel(self) -> Duel | None:
        """The duel of a battle that is one race and nothing more."""
        if self.is_live:
            return None
        duel = self.duels[0][0]
        single = len(self.attackers) == len(self.defenders) == 1 and not self.salvos[0]
        if not single or not duel or duel.flak or duel.ambush or (duel.limit and self.turns > 1):
            return None
        return duel

    def rounds(self) -> list[Round]:
        """Each distinct round that can be fought."""
        return list(dict.fromkeys(filter(None, self._rounds())))

    def _rounds(self) -> Iterator[Round | None]:
        for row in {id(row): row for row in self.duels}.values():
            for duel in filter(None, row):
                yield from (duel.race, duel.suppressed, duel.flak)
        for salvos in self.salvos:
            for salvo in salvos:
                yield from (salvo.shell, salvo.suppressed)
