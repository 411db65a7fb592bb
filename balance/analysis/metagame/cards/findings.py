"""The unit that crowds out the rest, and the prices furthest from a unit's worth."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from balance.analysis.metagame.cards.mixed import NEAR
from balance.analysis.metagame.cards.parts import price_text, rate
from balance.analysis.metagame.equilibria import Contest, Equilibria, Pick
from balance.analysis.metagame.theatres import EVERYWHERE
from balance.combat.units import goes_with_carriers
from balance.design.numbers import amount, plural
from balance.render.blocks import Finding, findings
from balance.render.common import joined, listing, where

# A unit with this share of all spending leaves a player little to decide.
_CROWDS_OUT = 0.7


@findings.register
def _(result: Equilibria) -> Iterator[Finding]:
    # With one contender there is no choice to spoil, and a stopped search may have wrong armies.
    contests = [
        one
        for one in result.contests
        if len(one.picks) > 1 and not (one.mixture and one.mixture.status == "stopped")
    ]
    for theatre in dict.fromkeys(one.theatre for one in contests):
        yield _leader(result, [one for one in contests if one.theatre == theatre])
    if result.mixed and contests:
        yield from _too_cheap(result, contests)
        yield from _never_built(result, contests)


def _terms(result: Equilibria) -> str:
    banned = f", without {listing(map(result.design.name, result.banned))}" if result.banned else ""
    sampled = ", by sampled fights" if "sampled" in result.methods else ""
    return where(result.when) + banned + sampled


def _leader(result: Equilibria, contests: Sequence[Contest]) -> Finding:
    """The unit with the most builds in one theatre, level by level."""

    def share(unit: str) -> float:
        return fmean(one.picks[unit].low if unit in one.picks else 0 for one in contests)

    unit = max((unit for one in contests for unit in one.picks), key=share)
    theatre = "" if contests[0].theatre == EVERYWHERE else f"{contests[0].theatre} "
    levels: dict[str, list[Contest]] = {}
    built = [one for one in contests if unit in one.picks and one.picks[unit].high]
    for contest in sorted(built, key=lambda one: -one.picks[unit].low):
        levels.setdefault(rate(contest.picks[unit]), []).append(contest)
    first, *rest = levels
    whole = f"{theatre}spending" if result.mixed else f"{theatre}builds"
    takes = f"every {theatre}build" if first == "100%" else f"{first} of {whole}"
    parts = [takes + _at(levels[first]), *(one + _at(levels[one]) for one in rest[:2])]
    how = "when players may buy any mix" if result.mixed else "among armies of one type"
    says = f"{result.design.name(unit)} takes {', and '.join(parts)}, {how}{_terms(result)}."
    if contests[0].theatre == "sea" and goes_with_carriers(result.design, unit):
        says += " Aircraft need no carrier here, so real play may differ."
        return Finding(says, "fact", 0.5, result.basis.mark)
    # A unit that helps others loses alone, so armies of one type prove no imbalance.
    if result.mixed and share(unit) >= _CROWDS_OUT:
        return Finding(says, "imbalance", share(unit), result.basis.mark)
    return Finding(says, "fact", 0.9 if result.mixed else 0.55, result.basis.mark)


def _at(contests: Sequence[Contest]) -> str:
    levels = sorted(one.industry for one in contests if one.industry)
    return f" at {contests[0].level_name} {joined(map(str, levels))}" if levels else ""


def _priced(contest: Contest) -> list[Pick]:
    unpriced = contest.mixture.unpriced if contest.mixture else ()
    return [p for p in contest.picks.values() if p.id not in unpriced and p.fair_price is not None]


def _too_cheap(result: Equilibria, contests: Sequence[Contest]) -> Iterator[Finding]:
    built = [
        (float((pick.fair_price or 0) / pick.price), pick, contest)
        for contest in contests
        for pick in _priced(contest)
        if pick.high and pick.verdict != "dominant"
    ]
    for value, pick, contest in sorted(built, key=lambda one: -one[0])[:1]:
        if value > 1 + NEAR:
            place = f" ({contest.title})" if len(result.contests) > 1 else ""
            says = f"{result.design.name(pick.id)} is too cheap: it costs {amount(pick.price)} and "
            says += f"is worth {price_text(pick)} to the armies that are built{place}."
            yield Finding(says, "imbalance", 1 - 1 / value, result.basis.mark)


def _never_built(result: Equilibria, contests: Sequence[Contest]) -> Iterator[Finding]:
    picks = [pick for contest in contests for pick in contest.picks.values()]
    contenders = dict.fromkeys(pick.id for pick in picks)
    # One that is worth nearly its price may well be built on another budget.
    priced = (pick for contest in contests for pick in _priced(contest))
    close = {pick.id for pick in priced if (pick.fair_price or 0) >= pick.price * (1 - NEAR)}
    built = {pick.id for pick in picks if pick.high} | close
    if idle := [result.design.name(unit) for unit in contenders if unit not in built]:
        verb = "is" if len(idle) == 1 else "are"
        says = f"{len(idle)} of {plural(len(contenders), 'fighting unit')} {verb} too dear for any "
        says += "army that good players build on these budgets, if only fighting counts: "
        says += f"{listing(idle, 4)}."
        yield Finding(says, "imbalance", 0.6 * len(idle) / len(contenders), result.basis.mark)
