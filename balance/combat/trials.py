"""The runner of trial fights, for any question that takes many of them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import inf, prod

from balance.combat.casualties import shares_lost
from balance.combat.fight import MAX_SIDE, Fight, Fighter
from balance.combat.outcome import SIDES, Method, Side
from balance.combat.system import Clashes, Estimate, OneTypeArmies
from balance.design.design import Design
from balance.design.errors import Lacking, NoAnswer, TooLarge
from balance.design.numbers import Chance
from balance.progress import slow_status

# Work is counted, not timed, in steps of about a nanosecond.
SECOND = 10**9
# A fight with no estimate is counted by its size, the product of its sides' hits.
_WORK_BY_SIZE, _LEAST_SIZE = 30_000, 200
_WORK_OF_A_SAMPLE = SECOND // 10
_TOO_MUCH = "This takes too many large fights. Use smaller armies, or fewer units."


@dataclass(frozen=True)
class Trial:
    """One fight's figures, and the paths that it read. A `refusal` wins nothing and costs nothing.

    `lost` has the mean share lost of each unit of a side, if losses were asked for.
    """

    win: Chance
    loss: Chance
    method: Method
    lost: Mapping[Side, Sequence[Chance]] = field(default_factory=dict)
    refusal: NoAnswer | None = None
    reads: tuple[str, ...] = ()


class ReadsByUnit:
    """What many fights read together, shared out: each has the rules, and its own units' stats."""

    def __init__(self, reading: Design) -> None:
        self._paths: dict[str, list[str]] = {}
        for path in reading.read():
            owner = path.partition(".")[0]
            self._paths.setdefault(owner if f"{owner}.id" in reading else "", []).append(path)

    def of(self, *units: str) -> tuple[str, ...]:
        owners = dict.fromkeys(("", *units))
        return tuple(path for owner in owners for path in self._paths.get(owner, ()))


@dataclass
class Trials:
    """Fights one question's trials, each once, and notes their methods and their work.

    A fight larger than `exact_size` takes the system's quick way in floats, if it has one.
    `if_sampled`, where given, is why a fight that would be sampled is refused instead.
    """

    design: Design
    exact_size: float = inf
    most_work: float = inf
    if_sampled: str = ""
    show: Callable[[str], None] | None = None
    doing: str = "Fighting"
    work: float = 0
    fought: int = 0
    methods: set[Method] = field(default_factory=set)
    _known: dict[tuple[Fight, bool], Trial] = field(default_factory=dict)
    _prepared: dict[tuple[str, ...], tuple[Clashes, ReadsByUnit]] = field(default_factory=dict)

    @property
    def method(self) -> Method:
        """The least sure of the methods used."""
        order: tuple[Method, ...] = ("sampled", "float")
        return next((one for one in order if one in self.methods), "exact")

    @property
    def spent(self) -> bool:
        return self.work > self.most_work

    @contextmanager
    def limited(self, work: float) -> Iterator[None]:
        """Leave the block quietly once it has done so much more work."""
        before, self.most_work = self.most_work, self.work + work
        try:
            yield
        except TooLarge:
            if not self.spent:
                raise
        finally:
            self.most_work = before

    @contextmanager
    def showing_progress(self) -> Iterator["Trials"]:
        try:
            with slow_status() as self.show:
                yield self
        finally:
            self.show = None

    def prepare(self, units: Sequence[str], when: tuple[str, ...] = ()) -> None:
        """Say that one-type armies of these will all meet, with no change but of price."""
        if isinstance(system := self.design.system, OneTypeArmies):
            if self.show:
                self.show(f"{self.doing}: {len(units) ** 2:,} pairs of units")
            reading = self.design.recording()
            clashes = system.clashes(reading, units, when)
            self._prepared[when] = clashes, ReadsByUnit(reading)

    def _prepared_trial(self, fight: Fight) -> Trial | None:
        if fight.when not in self._prepared:
            return None
        clashes, reads = self._prepared[fight.when]
        pair = fight.attackers[0].unit, fight.defenders[0].unit
        sizes = len(fight.attackers), len(fight.defenders)
        attackers, defenders = ((Fighter(u),) * n for u, n in zip(pair, sizes, strict=True))
        if pair not in clashes or fight != Fight(attackers, defenders, fight.when):
            return None
        win, loss, *totals = clashes[pair](*sizes)
        lost = {side: [total / n] * n for side, total, n in zip(SIDES, totals, sizes, strict=True)}
        self.methods.add("float")
        return Trial(win, loss, "float", lost, reads=reads.of(*pair))

    def run(self, fight: Fight, *, losses: bool = False) -> Trial:
        if (trial := self._known.get((fight, losses))) is None:
            trial = self._known[fight, losses] = self.run_in(self.design, fight, losses=losses)
        elif not trial.refusal:
            self.methods.add(trial.method)
        return trial

    def run_in(
        self, design: Design, fight: Fight, *, losses: bool = False, most_work: float = inf
    ) -> Trial:
        """The same in a changed design, and so not remembered. `most_work` is for this fight."""
        if self.spent or max(len(fight.attackers), len(fight.defenders)) > MAX_SIDE:
            raise TooLarge(_TOO_MUCH)
        self.fought += 1
        if self.show:
            self.show(f"{self.doing}: {self.fought:,} fights so far")
        if prepared := self._prepared_trial(fight):
            return prepared
        reading = design.recording()
        try:
            trial = self._fight(reading, fight, losses, min(most_work, self.most_work - self.work))
        except (Lacking, TooLarge):
            raise
        except NoAnswer as refusal:
            return Trial(
                Fraction(0), Fraction(0), "exact", refusal=refusal, reads=tuple(reading.read())
            )
        if trial.method == "sampled" and self.if_sampled:
            raise TooLarge(f"{fight.title(design)} would be sampled, {self.if_sampled}.")
        if trial.method == "sampled":
            self.work += _WORK_OF_A_SAMPLE
        self.methods.add(trial.method)
        return replace(trial, reads=tuple(reading.read()))

    def _fight(self, design: Design, fight: Fight, losses: bool, allowance: float) -> Trial:
        system, size = design.system, _size(design, fight)
        if size > self.exact_size and (quick := _estimate(design, fight, losses, allowance)):
            self.work += quick.work
            return Trial(quick.win, quick.loss, "float", quick.lost)
        self.work += (size + _LEAST_SIZE) * _WORK_BY_SIZE
        if not losses:
            results, method = system.results(design, fight)
            return Trial(results["win"], results["loss"], method)
        outcome = system.solve(design, fight)[0]
        # A quick way that gave up may have taken as much again.
        self.work += outcome.work * (2 if size > self.exact_size else 1)
        lost = {side: shares_lost(design, fight, outcome, side) for side in SIDES}
        results = outcome.results
        return Trial(results["win"], results["loss"], outcome.method, lost)


def _size(design: Design, fight: Fight) -> float:
    stat = design.system.hits_stat
    sides = (fight.side(side) for side in SIDES)
    return prod(sum(design.values.get(f"{one.unit}.{stat}", 1) for one in side) for side in sides)


def _estimate(design: Design, fight: Fight, losses: bool, allowance: float) -> Estimate | None:
    # Asking whether it fits a protocol would take longer than many a fight.
    estimate = getattr(design.system, "estimate", None)
    return estimate(design, fight, allowance, losses=losses) if estimate else None
