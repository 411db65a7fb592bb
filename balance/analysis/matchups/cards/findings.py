"""The unit that wins most, the counters that fail, and the way to attack that is never worth it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

from balance.analysis.matchups.approaches import Approach, Approaches
from balance.analysis.matchups.counters import CounterWeb
from balance.analysis.matchups.table import Matchups, buyable, spotlight
from balance.claims.cards.check import broken_promise
from balance.design.numbers import amount, fixed, percent, plural
from balance.render.blocks import Finding, findings
from balance.render.common import listing, where


@findings.register
def _(result: Matchups) -> Iterator[Finding]:
    design, win = result.design, result.win
    units = spotlight(design, among=[unit for unit in buyable(design) if unit in win] or [*win])
    attacks = {a: [w for d in units if d != a and (w := win[a][d]) is not None] for a in units}
    wins = {unit: sum(chance * 2 > 1 for chance in attacks[unit]) for unit in units}
    best = max(units, key=lambda unit: wins[unit])
    if not wins[best] or len(units) < 3:
        return
    tied = listing((design.name(unit) for unit in units if wins[unit] == wins[best]), 3)
    says = f"The most duels{where(result.when)} go to {tied}: the favourite when attacking "
    says += f"{wins[best]} of the {plural(len(units) - 1, 'other unit')} shown."
    yield Finding(says, mark=result.basis.mark)
    # With prices, the strongest unit may simply be the dearest.
    holds = all((win[other][best] or 0) * 2 < 1 for other in units if other != best)
    if holds and wins[best] == len(units) - 1 > 1 and not design.has_prices:
        says = f"{design.name(best)} beats every other unit, attacking or defending, and no price "
        says += f"holds it back: its worst attack wins {percent(min(attacks[best]), 1)}."
        yield Finding(says, "imbalance", 0.8, result.basis.mark)


@findings.register
def _(web: CounterWeb) -> Iterator[Finding]:
    design, stated = web.design, [one for one in web.counters if one.stated]
    broken = [c for one in stated for c in one.claims if c.verdict in ("fails", "erratum")]
    for finding in sorted(map(broken_promise, broken), key=lambda one: -one.size)[:1]:
        # The check of every claim has the same sentence, and is the better place to read about it.
        yield replace(finding, size=0)
    if stated:
        kept = sum(not one.refuted for one in stated)
        says = f"The odds bear out {kept} of the {plural(len(stated), 'counter')} that are stated."
        yield Finding(says, size=0.7, mark=web.basis.mark)
    countered = {one.target for one in web.counters if not one.refuted}
    hunters = dict.fromkeys(one.unit for one in web.counters if one.shown_by_odds)
    # Where armies fight, a duel says little about what counters what.
    if design.system.sheet.army == 1 and (free := [u for u in hunters if u not in countered]):
        says = f"Nothing counters {listing(map(design.name, free), 4)}: none of the other "
        says += f"{len(web.units) - 1} units, attacking alone, both wins and gains in price."
        yield Finding(says, "imbalance", 0.35, web.basis.mark)


@findings.register
def _(result: Approaches) -> Iterator[Finding]:
    def told(one: Approach) -> str:
        price = f" for {amount(one.price)}" if result.design.has_prices else ""
        return f"{one.name} wins {percent(one.odds.win, 1)}{price}"

    for cheap, dear in permutations(result.approaches, 2):
        if cheap.price < dear.price and cheap.odds.win > dear.odds.win:
            says = f"Against {result.target}, the dearer attack is the weaker: {told(dear)}, and "
            says += f"{told(cheap)}."
            if dear.lost < cheap.lost:
                says += f" It does lose less: {fixed(dear.lost, 0)} against {fixed(cheap.lost, 0)}."
            yield Finding(says, "imbalance", 0.5, result.basis.mark)
            return
    surest = max(result.approaches, key=lambda one: one.odds.win)
    yield Finding(f"Against {result.target}, {told(surest)}.", mark=result.basis.mark)
