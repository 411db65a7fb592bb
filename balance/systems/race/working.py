"""The working of a hit race: what a designer reads to check a fight, in the order of events."""

from balance.combat.fight import Fight, starting_hits
from balance.combat.outcome import Stage, Step
from balance.design.design import Design
from balance.design.numbers import plural
from balance.systems.race.battle import Duel, RaceBattle
from balance.systems.race.formulas import varies
from balance.systems.race.strengths import has

Lines = tuple[Step, ...]


class Working:
    """Gathers `stages` while the battle is built, so that no formula is worked out twice."""

    def __init__(self, design: Design, fight: Fight) -> None:
        self.design, self.fight = design, fight
        self.stages: list[Stage] = []

    def shells(
        self, gun: str, target: str, steps: Lines, guns: int, shots: int, siege: int
    ) -> None:
        fired = f"shells a turn from {plural(guns, 'gun')}; a hit suppresses, but never kills"
        steps += (Step(fired, guns * shots, (f"{gun}.bombardShots",)),)
        if siege > 1:
            steps += (Step("siege multiplies each hit by", siege, ("combat.siege",)),)
        self.stages.append(Stage(self._shelling(gun, target), steps))

    def later_shells(self, gun: str, target: str, steps: Lines) -> None:
        self.stages.append(Stage(f"{self._shelling(gun, target)}, once a shell has hit", steps))

    def refusal(self, a: str, d: str, reason: str) -> None:
        self.duel(a, d, (Step(f"{reason} It takes the next target."),))

    def flak(self, a: str, d: str, steps: Lines) -> None:
        name = self.design.name
        self.stages.append(Stage(f"Flak: {name(d)} fires once at {name(a)}", steps))

    def duel(self, a: str, d: str, steps: Lines, suppressed: Lines = ()) -> None:
        title = f"{self.design.name(a)} attacks {self.design.name(d)}"
        if suppressed:
            self.stages.append(Stage(f"{title}, if no shell hits", steps))
            self.stages.append(Stage(f"{title}, once suppressed", suppressed))
        else:
            self.stages.append(Stage(title, steps))

    def terms(self, a: str, d: str, duel: Duel, *, overflown: bool, answered: bool) -> Lines:
        """What sets this duel apart from a plain race."""
        design, steps = self.design, []
        if varies(design):
            steps.append(Step("these are the first round's figures, and change as hits are lost"))
        if duel.ambush:
            steps.append(Step(f"ambush: {design.name(d)} cannot score in the first round"))
        if overflown:
            cannot = "fires no flak" if answered else "neither fires flak nor scores"
            steps.append(Step(f"high altitude: {design.name(d)} {cannot}", None, (f"{d}.flak",)))
        if duel.limit:
            steps.append(Step("rounds before it breaks off", duel.limit, (f"{a}.strikeRun",)))
        if has(design, a, "expendable"):
            steps.append(Step(f"{design.name(a)} is used up by its attack, whatever the result"))
        if has(design, a, "reactiveOnly"):
            says = f"{design.name(a)} only reacts: it cannot choose to start this fight"
            steps.append(Step(says))
        return tuple(steps)

    def line_up(self, battle: RaceBattle) -> None:
        design, fight, steps = self.design, self.fight, []
        for doing, side in (("attacking", fight.attackers), ("defending", fight.defenders)):
            for one in dict.fromkeys(side):
                says = f"{design.name(one.unit)}, {doing}" + (", damaged" if one.hits else "")
                paths = () if one.hits else (f"{one.unit}.hits",)
                steps.append(Step(says, starting_hits(design, one), paths))
        if len(fight.attackers) + len(fight.defenders) > 2:
            given = battle.run_order == "given"
            order = "in the order given" if given else f"{battle.run_order} first"
            steps.append(Step(f"units fight one at a time, {order}, and damage persists"))
        if battle.bombard > 1:
            says = "turns of shells before the attack, each at the first defender above 1 hit"
            steps.append(Step(says, battle.bombard - 1))
        self.stages.append(Stage("Hits at the start", tuple(steps)))

    def _shelling(self, gun: str, target: str) -> str:
        return f"Shells: {self.design.name(gun)} at {self.design.name(target)}"
