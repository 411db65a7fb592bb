"""From the chance of one round to the odds of a duel, in sums that a reader can do by hand."""

from collections.abc import Iterator
from fractions import Fraction
from math import comb

from balance.combat.outcome import ChanceStep, Stage, Step
from balance.design.numbers import ceil_div, number, plural
from balance.systems.race.battle import Duel, RaceBattle, Round

_MOST_ROUNDS = 40


def sums(battle: RaceBattle) -> tuple[Stage, ...]:
    """Nothing for a fight that takes more than one short sum, as a fight of several units does."""
    if battle.is_live or len(battle.attackers) + len(battle.defenders) > 2:
        return ()
    duel, own, theirs = battle.duels[0][0], battle.attackers[0], battle.defenders[0]
    if not duel or own + theirs > _MOST_ROUNDS:
        return ()
    if not all(one.dealt and one.taken for one in (duel.race, duel.suppressed or duel.race)):
        return ()
    if battle.salvos[0]:
        is_plain = not (duel.flak or duel.ambush or duel.limit) and battle.bombard == 1
        return _shelled(battle, duel) if is_plain else ()
    if duel.limit:
        return _run(duel, duel.limit, own, theirs) if battle.turns == 1 else ()
    if duel.flak:
        return ()
    return _ambush(duel.race, own, theirs) if duel.ambush else _race(duel.race, own, theirs)


def _product(ways: int, chance: Fraction, wins: int, losses: int) -> tuple[str, Fraction]:
    """
    >>> _product(4, Fraction(39, 100), 4, 1)[0]
    '4 × 0.39^4 × 0.61'
    """
    powers = ((chance, wins), (1 - chance, losses))
    factors = [number(base, 4) + (f"^{n}" if n > 1 else "") for base, n in powers if n]
    says = " × ".join([str(ways)] * (ways > 1) + factors)
    return says, ways * chance**wins * (1 - chance) ** losses


def _wins(fought: Round, own: int, theirs: int) -> Iterator[ChanceStep]:
    """The attacker wins the last round, so only those before it can come in any order."""
    needs = ceil_div(theirs, fought.dealt)
    for lost in range(ceil_div(own, fought.taken)):
        says, chance = _product(comb(needs - 1 + lost, lost), fought.share, needs, lost)
        left = plural(own - lost * fought.taken, "hit")
        yield ChanceStep(f"it wins with {left} left, having lost {lost}: {says}", chance)


def _win(fought: Round, own: int, theirs: int) -> Fraction:
    if theirs <= 0:
        return Fraction(1)
    return Fraction(sum(step.value or 0 for step in _wins(fought, own, theirs)))


def _race(fought: Round, own: int, theirs: int) -> tuple[Stage, ...]:
    needs, spare = plural(ceil_div(theirs, fought.dealt), "round"), ceil_div(own, fought.taken)
    wins, win = list(_wins(fought, own, theirs)), _win(fought, own, theirs)
    steps = [
        ChanceStep("its chance to win one round", fought.share),
        Step("each way to win: the orders that the rounds can come in × the chance of one order"),
        *wins,
        ChanceStep("its chance to win the fight, which is their sum", win),
    ]
    if win:
        left = sum((own - lost * fought.taken) * (one.value or 0) for lost, one in enumerate(wins))
        steps.append(
            Step("its mean hits left if it wins, weighing each way by its chance", left / win)
        )
    return (Stage(f"The attacker must win {needs} before it loses {spare}", tuple(steps)),)


def _cases(cases: list[tuple[str, Fraction, Fraction]]) -> list[Step]:
    """Each case is its words, its chance, and the chance of winning the race from there."""
    steps: list[Step] = [
        ChanceStep(f"{says}, × {number(win, 4)} to win the race from there", chance * win)
        for says, chance, win in cases
    ]
    whole = sum(chance * win for _, chance, win in cases)
    return [*steps, ChanceStep("its chance to win the fight, which is their sum", whole)]


def _ambush(fought: Round, own: int, theirs: int) -> tuple[Stage, ...]:
    share, left = fought.share, theirs - fought.dealt
    cases = [
        (f"it scores in that round: {number(share, 4)}", share, _win(fought, own, left)),
        (f"it does not: {number(1 - share, 4)}", 1 - share, _win(fought, own, theirs)),
    ]
    return (Stage("The first round costs the attacker nothing", tuple(_cases(cases))),)


def _shelled(battle: RaceBattle, duel: Duel) -> tuple[Stage, ...]:
    salvos, own, theirs = battle.salvos[0], battle.attackers[0], battle.defenders[0]
    shell, *unlike = {one for salvo in salvos for one in (salvo.shell, salvo.suppressed)}
    shots = sum(salvo.shots for salvo in salvos)
    if unlike or shots > _MOST_ROUNDS:
        return ()
    cases = []
    for hit in range(shots + 1):
        says, chance = _product(comb(shots, hit), shell.share, hit, shots - hit)
        left = max(1, theirs - hit * shell.dealt)
        fought = duel.suppressed if hit and duel.suppressed else duel.race
        says = f"{hit} hit, leaving {plural(left, 'hit')}: {says}"
        cases.append((says, chance, _win(fought, own, left)))
    mean = Step(f"the mean that hit: {shots} × {number(shell.share, 4)}", shots * shell.share)
    return (Stage(f"Every way that {plural(shots, 'shell')} can fall", (mean, *_cases(cases))),)


def _run(duel: Duel, rounds: int, own: int, theirs: int) -> tuple[Stage, ...]:
    """Only a run that is too short to destroy either side is a plain product."""
    fought, flak = duel.race, duel.flak
    most_taken = rounds * fought.taken + (flak.dealt if flak else 0)
    if duel.ambush or rounds * fought.dealt >= theirs or most_taken >= own:
        return ()

    def mean(says: str, chance: Fraction, hits: int) -> Step:
        factors = [rounds, number(chance, 4), *[hits] * (hits > 1)]
        return Step(f"{says}: {' × '.join(map(str, factors))}", rounds * chance * hits)

    taken = mean("the mean hits that it takes in them", 1 - fought.share, fought.taken)
    steps = [mean("the mean hits that it deals", fought.share, fought.dealt), taken]
    if flak:
        steps.insert(0, ChanceStep("the chance that flak hits first", flak.share))
        steps.append(Step("and with the flak's", (taken.value or 0) + flak.share * flak.dealt))
    most = f"it deals {rounds * fought.dealt} at most, of {theirs}, so its chance to win"
    return (Stage(f"A run of {plural(rounds, 'round')}", (*steps, ChanceStep(most, 0))),)
