"""Each unit's price: its cost, its batch, and what building it consumes."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import floor

from balance.combat.system import MOST_PRICE
from balance.formats.triplea.chart import Chart
from balance.formats.triplea.production import PUS, Production, Rule
from balance.formats.triplea.remarks import PRICES
from balance.formats.triplea.units import MapUnit, Settings

_MOST_BATCH = _MOST_PARTS = 1_000
_DEEPEST = 50


def set_prices(
    chart: Chart,
    production: Production,
    player: str,
    settings: Mapping[str, Settings],
    units: Mapping[str, MapUnit],
) -> None:
    own, every = _by_unit(production.frontier(player)), _by_unit(production.rules.values())
    if every and not any(PUS in rule.costs for rule in production.rules.values()):
        chart.remarks.warn(
            "Nothing is bought with PUs, which are all that a price counts. "
            "Give units a tuv option, or set their costs in a variant"
        )
    for name, unit in units.items():
        given = settings[name]
        if given.has_tuv:
            unit.set(
                "cost", chart.bounded(name, "tuv", given["tuv"], 0, MOST_PRICE), given.lines["tuv"]
            )
            continue
        if name in own:
            if len({rule.each for rule in own[name]}) > 1:
                chart.remarks.warn(f"{player} has several prices, and the last counts, for", name)
            _set_cost(chart, name, unit, own[name][-1])
        elif name in every:
            _set_mean(chart, name, unit, every[name], player)
        else:
            chart.remarks.warn("No rule buys these, so they cost nothing of their own", name)
        if given["consumesUnits"]:
            counts = {
                part: chart.bounded(name, f"use of {part}", count, 0, _MOST_PARTS)
                for part, count in given["consumesUnits"].items()
            }
            at = given.lines["consumesUnits"]
            parts = [one for part, n in counts.items() for one in chart.counted([part] * n, at)]
            unit.set("consumes", parts, at)
    _Untangler(chart, units).run()


def repricing(
    chart: Chart,
    production: Production,
    settings: Mapping[str, Settings],
    owners: Mapping[str, str],
    ending: str,
) -> dict[str, dict[str, int]]:
    """The prices that change if each owner moves to the frontier whose name has this ending."""
    changes: dict[str, dict[str, int]] = {}
    for player, frontier in production.frontier_of.items():
        now = _by_unit(production.frontiers[frontier])
        for name, (*_, rule) in _by_unit(production.frontiers.get(frontier + ending, ())).items():
            is_new = name not in now or now[name][-1].each != rule.each
            if is_new and owners[name] == player and not settings[name].has_tuv:
                _set_cost(chart, name, priced := MapUnit({"batch": 1}), rule)
                changes[name] = priced.fields
    return changes


def _by_unit(rules: Iterable[Rule]) -> dict[str, list[Rule]]:
    """Each unit's rules. One that buys other things too counts only if there is no plain one."""
    found: dict[str, list[Rule]] = {}
    for rule in rules:
        for unit in rule.units:
            found.setdefault(unit, []).append(rule)
    return {unit: [r for r in its if not r.is_mixed] or its for unit, its in found.items()}


def _set_cost(chart: Chart, name: str, unit: MapUnit, rule: Rule) -> None:
    cost, batch = rule.costs.get(PUS, 0), rule.batch
    if batch > _MOST_BATCH:
        each = rule.each.limit_denominator(_MOST_BATCH)
        cost, batch = each.numerator, each.denominator
        if each != rule.each:
            chart.remarks.omit(
                PRICES, name, f"its price is rounded, as {rule.batch:,} come at once"
            )
    unit.set("cost", chart.bounded(name, "cost", cost, 0, MOST_PRICE), rule.line)
    if batch > 1:
        unit.set("batch", batch, rule.line)
    if rule.is_mixed:
        chart.remarks.omit(PRICES, name, "its price is an equal share of a mixed purchase")
    _tell_of_resources(chart, name, rule)


def _tell_of_resources(chart: Chart, name: str, rule: Rule) -> None:
    for resource, count in rule.costs.items():
        if resource != PUS and count:
            chart.remarks.omit(PRICES, name, "its price counts PUs only, not {}", resource)


def _set_mean(chart: Chart, name: str, unit: MapUnit, rules: list[Rule], player: str) -> None:
    who = f"{player or 'The player'} cannot buy these at the start"
    if len({rule.each for rule in rules}) == 1:
        chart.remarks.warn(f"{who}, so they have their one price in the map", name)
        _set_cost(chart, name, unit, rules[0])
        return
    chart.remarks.warn(f"{who}, so they have the rounded mean of their prices", name)
    mean = floor(sum(rule.each for rule in rules) / len(rules) + Fraction(1, 2))
    unit.set("cost", chart.bounded(name, "cost", mean, 0, MOST_PRICE), None)
    for rule in rules:
        _tell_of_resources(chart, name, rule)


class _Untangler:
    """Drops each part that would make a price endless or absurd."""

    def __init__(self, chart: Chart, units: Mapping[str, MapUnit]) -> None:
        self._chart, self._units = chart, units
        self._known: dict[str, tuple[Fraction, int]] = {}

    def run(self) -> None:
        for name in self._units:
            self._price(name, ())

    def _price(self, name: str, above: tuple[str, ...]) -> tuple[Fraction, int]:
        """A unit's whole price, and the length of its longest chain of parts."""
        if name in self._known:
            return self._known[name]
        fields, above = self._units[name].fields, (*above, name)
        price, depth, kept = Fraction(fields.get("cost", 0), fields.get("batch", 1)), 0, []
        for part in fields.get("consumes", ()):
            if part in above:
                what = "its price leaves out the {} that it consumes, which leads round in a loop"
            else:
                more, below = self._price(part, above) if len(above) < _DEEPEST else (0, _DEEPEST)
                if below < _DEEPEST and price + more <= MOST_PRICE:
                    price, depth = price + more, max(depth, below + 1)
                    kept.append(part)
                    continue
                what = "its price leaves out {} that it consumes, as the chain is too long or dear"
            self._chart.remarks.omit(PRICES, name, what, part)
        if "consumes" in fields:
            fields["consumes"] = kept
        self._known[name] = price, depth
        return price, depth
