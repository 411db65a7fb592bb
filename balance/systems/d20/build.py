"""Reads a fight's values into a battle."""

from balance.combat.fight import Fight, starting_hits
from balance.combat.outcome import SIDES, Side
from balance.design.design import Design
from balance.design.errors import TooLarge, bad_input
from balance.systems.d20.battle import HARMLESS, D20Battle, D20Stack, Initiative, Shooter, Shot
from balance.systems.d20.units import MOST, STATS

MOST_KINDS = 100

OTHER: dict[Side, Side] = {"attacker": "defender", "defender": "attacker"}
TACTICS = {"attacker": "offensiveTactics", "defender": "defensiveTactics"}
INITIATIVE = {"attacker": "offensiveInitiative", "defender": "defensiveInitiative"}
_IN_ASSAULT = {
    "rateOfFire": "assaultAttacks",
    "pierce": "assaultPierce",
    "offensiveInitiative": "assaultOffensiveInitiative",
    "defensiveInitiative": "assaultDefensiveInitiative",
}
_ASSAULT_ACCURACY = {"attacker": "assaultOffensive", "defender": "assaultDefensive"}


class Battlefield:
    """A fight's distance, and the stats and rolls that follow from it."""

    def __init__(self, design: Design, fight: Fight) -> None:
        if fight.support:
            advice = "Put the unit in the stack, or let it attack from further away."
            raise bad_input("support", "this game has no supporting fire", advice)
        if len(fight.when) > 1:
            raise bad_input("when", f"{' and '.join(fight.when)} each set the distance", "Use one.")
        self.design, self.fight = design, fight
        self.path = f"conditions.{fight.when[0]}.distance" if fight.when else "combat.distance"
        self.distance: int = design[self.path]

    def kinds(self, side: Side) -> list[str]:
        return list(dict.fromkeys(fighter.unit for fighter in self.fight.side(side)))

    def stat(self, unit: str, name: str, side: Side) -> str:
        """The path of a ranged stat, or of the assault stat that replaces it."""
        if not self.distance:
            name = _ASSAULT_ACCURACY[side] if name == "accuracy" else _IN_ASSAULT.get(name, name)
        return f"{unit}.{name}"

    def useful(self) -> dict[str, range]:
        """The stats that a fight here reads, with the values at which a unit can win and gain."""
        names = {"strength": 1, "rateOfFire": 1, "accuracy": 1, "toughness": 0, "pierce": 0}
        least = {
            self.stat("", name, side).removeprefix("."): value
            for side in SIDES
            for name, value in (names | {TACTICS[side]: 0, INITIATIVE[side]: 0}).items()
        }
        # An assault has an accuracy for each side, and a unit can win with either alone.
        least |= {"morale": 0} | {name: 0 for name in _ASSAULT_ACCURACY.values() if name in least}
        found = {name: range(value, MOST + 1) for name, value in least.items()}
        found |= {"range": range(self.distance, self.distance + 1)} if self.distance else {}
        return {name: found[name] for name in STATS if name in found}

    def reaches(self, unit: str) -> bool:
        return not self.distance or self.design[f"{unit}.range"] >= self.distance

    def rate(self, unit: str, side: Side) -> int:
        return self.design[self.stat(unit, "rateOfFire", side)] if self.reaches(unit) else 0

    def initiative(self, unit: str, side: Side) -> int:
        return int(self.design[self.stat(unit, INITIATIVE[side], side)])

    def penalty(self) -> int:
        if not self.distance:
            return 0
        between = self.design["rulings.rangePenalty"] == "between"
        return self.distance - 1 if between else self.distance

    def faces_under(self, needed: int) -> int:
        faces = needed - 1 if self.design["rulings.under"] == "strict" else needed
        return int(min(max(faces, 0), self.design["combat.die"]))

    def to_hit(self, unit: str, target: str, side: Side) -> int:
        tactics = self.design[f"{target}.{TACTICS[OTHER[side]]}"]
        return int(self.design[self.stat(unit, "accuracy", side)] - tactics - self.penalty())

    def excess_pierce(self, unit: str, target: str, side: Side) -> int:
        pierce = self.design[self.stat(unit, "pierce", side)]
        return int(pierce - self.design[f"{target}.toughness"])

    def wound(self, unit: str, target: str, side: Side) -> tuple[int, int]:
        """The faces on which a hit kills, and those on which a kill passes through."""
        excess, die = self.excess_pierce(unit, target, side), self.design["combat.die"]
        if not excess:
            return die if self.design["rulings.equalPierce"] == "kills" else 0, 0
        return die - self.faces_under(-excess), self.faces_under(excess)

    def shot(self, unit: str, target: str, side: Side) -> Shot:
        if not (hits := self.faces_under(self.to_hit(unit, target, side))):
            return HARMLESS
        kills, passes = self.wound(unit, target, side)
        return Shot(hits, kills, passes) if kills else HARMLESS

    def stack(self, side: Side) -> D20Stack:
        units, fighters = self.kinds(side), self.fight.side(side)
        if len(units) > MOST_KINDS:
            raise TooLarge(f"A stack takes up to {MOST_KINDS} types of unit. Use fewer.")
        start = tuple(starting_hits(self.design, fighter) for fighter in fighters)
        kinds, targets, total = [], self.kinds(OTHER[side]), sum(start)
        for unit in units:
            rate = self.rate(unit, side)
            shots = tuple(self.shot(unit, one, side) if rate else HARMLESS for one in targets)
            # Morale beyond the stack's strength changes nothing, so such battles share a cache key.
            morale = min(self.design[f"{unit}.morale"], total)
            kinds.append(Shooter(rate, morale, self.initiative(unit, side), shots))
        return D20Stack(tuple(kinds), tuple(units.index(one.unit) for one in fighters), start)


def initiative_rules(design: Design) -> Initiative:
    even = design["rulings.interleave"] == "even"
    return Initiative(design["combat.initiativeDie"], _tie(design), even)


def _tie(design: Design) -> str:
    if design["rulings.tie"] == "reroll" and design["combat.initiativeDie"] == 1:
        raise bad_input("rulings.tie", "a one-sided die cannot break a tie", "Choose a side.")
    return str(design["rulings.tie"])


def build_battle(design: Design, fight: Fight) -> D20Battle:
    ground = Battlefield(design, fight)
    stacks = ground.stack("attacker"), ground.stack("defender")
    mixed = any(len(stack.kinds) > 1 for stack in stacks)
    several = any(len(stack.start) > 1 for stack in stacks)
    passes = any(shot.passes for stack in stacks for kind in stack.kinds for shot in kind.shots)
    return D20Battle(
        *stacks,
        design["combat.die"],
        initiative_rules(design),
        fight.turns,
        rolls_each_turn=fight.turns == 1 or design["rulings.initiative"] == "each-turn",
        only_living_fire=design["rulings.shots"] == "living",
        chains=not passes or design["rulings.passThrough"] == "chains",
        fires_in_order=not mixed or design["rulings.firer"] == "given",
        best_leads=not mixed or design["rulings.stackInitiative"] == "best",
        losses_count=not several or design["rulings.wipedOut"] == "losses-count",
    )


def stack_morale(design: Design, fight: Fight, side: Side) -> int:
    return sum(design[f"{fighter.unit}.morale"] for fighter in fight.side(side))


def opening_initiative(battle: D20Battle) -> tuple[int, int]:
    pick = max if battle.best_leads else min
    first, second = (pick(kind.initiative for kind in stack.kinds) for stack in battle.stacks)
    return first, second
