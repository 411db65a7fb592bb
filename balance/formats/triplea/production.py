"""Who can buy what, and for how much."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from balance.design.errors import unknown
from balance.formats.triplea.chart import Chart, known
from balance.formats.triplea.document import Tag, whole

PUS = "PUs"


@dataclass(frozen=True)
class Rule:
    """One purchase. `extras` are the resources that it yields beside its `units`."""

    costs: Mapping[str, int]
    units: Mapping[str, int]
    extras: tuple[str, ...]
    line: int

    @property
    def batch(self) -> int:
        return sum(self.units.values())

    @property
    def each(self) -> Fraction:
        return Fraction(self.costs.get(PUS, 0), self.batch)

    @property
    def is_mixed(self) -> bool:
        return len(self.units) + len(self.extras) > 1


class Production:
    """`rules` and `frontiers` hold only the rules that buy units."""

    def __init__(self, chart: Chart) -> None:
        self._chart, game = chart, chart.game
        resources = {tag.get("name") for tag in game.all("resourceList", "resource")} or {PUS}
        tags = game.all("production", "productionRule")
        rules = {tag.need("name"): self._rule(tag, resources) for tag in tags}
        self.rules = {name: rule for name, rule in rules.items() if rule.units}
        self.frontiers: dict[str, list[Rule]] = {}
        for tag in game.all("production", "productionFrontier"):
            listed = tag.all("frontierRules")
            names = [known("production rule", one.need("name"), rules, one.line) for one in listed]
            self.frontiers[tag.need("name")] = [rules[n] for n in names if n in self.rules]
        self.frontier_of = {
            tag.need("player"): known("frontier", tag.need("frontier"), self.frontiers, tag.line)
            for tag in game.all("production", "playerProduction")
        }
        self.players = list(dict.fromkeys((*chart.players, *self.frontier_of)))

    def _rule(self, tag: Tag, resources: set[str]) -> Rule:
        def amounts(child: str, attribute: str) -> dict[str, int]:
            found: dict[str, int] = {}
            for one in tag.all(child):
                if (name := one.need(attribute)) in found:
                    what = "A rule names one thing twice, and the later amount counts"
                    self._chart.remarks.warn(what, f"{name} in {tag.get('name')} (line {one.line})")
                if child == "result" and name not in resources:
                    name = known("unit or resource", name, self._chart.units, one.line)
                found[name] = whole(one.need("quantity"), one.line, "the quantity")
            return found

        results = {
            n: count for n, count in amounts("result", "resourceOrUnit").items() if count > 0
        }
        units = {name: count for name, count in results.items() if name not in resources}
        extras = tuple(name for name in results if name in resources)
        return Rule(amounts("cost", "resource"), units, extras, tag.line)

    def frontier(self, player: str) -> list[Rule]:
        return self.frontiers.get(self.frontier_of.get(player, ""), [])

    def player(self, wanted: str | None) -> str:
        """The player whose prices count: "" if the map has none."""
        if wanted is not None:
            same = [one for one in self.players if one.casefold() == wanted.strip().casefold()]
            if not same:
                raise unknown("player", wanted, self.players, "--player")
            return wanted if wanted in same else same[0]
        buyers = [one for one in self.players if self.frontier(one)]
        if buyers:
            others = ". Choose another with --player" * (len(self.players) > 1)
            self._chart.remarks.warn(
                f"Prices and supports are those of {buyers[0]}, the first player who can buy "
                f"units{others}"
            )
        return next(iter(buyers or self.players), "")

    @cached_property
    def later(self) -> dict[str, list[Rule]]:
        """The rules that triggers can put on sale to each player."""
        frontiers: dict[str, dict[str, None]] = {player: {} for player in self.players}
        additions: dict[str, list[Rule]] = {}
        for trigger in self._chart.each("trigger"):
            for player in trigger.players:
                frontiers.get(player, {}).update(dict.fromkeys(trigger.names("frontier")))
            for option in trigger.every("productionRule"):
                frontier, _, name = option.value.partition(":")
                additions.setdefault(frontier, []).extend(filter(None, [self.rules.get(name)]))
        return {
            player: [
                *(rule for name in its for rule in self.frontiers.get(name, ())),
                *(
                    r
                    for n in (*its, self.frontier_of.get(player, ""))
                    for r in additions.get(n, ())
                ),
            ]
            for player, its in frontiers.items()
        }

    @cached_property
    def _fielded(self) -> dict[str, set[str]]:
        """What each player can buy, starts with or is given by a trigger."""
        fielded = {one: _bought((*self.frontier(one), *self.later[one])) for one in self.players}
        for tag in self._chart.game.all("initialize", "unitInitialize", "unitPlacement"):
            fielded.get(tag.get("owner"), set()).add(tag.get("unitType"))
        for trigger in self._chart.each("trigger"):
            for one in trigger.players:
                fielded.get(one, set()).update(
                    trigger.names("placement"), trigger.names("purchase")
                )
        return fielded

    def fielded(self) -> set[str]:
        """Every name of a unit that can come into play other than by damage."""
        placed = self._chart.game.all("initialize", "unitInitialize", "unitPlacement")
        held = self._chart.game.all("initialize", "unitInitialize", "heldUnits")
        names = {tag.get("unitType") for tag in (*placed, *held)}.union(*self._fielded.values())
        for name, rules in self.frontiers.items():
            if name.endswith(("IndustrialTechnology", "Shipyards")):
                names |= _bought(rules)
        for one in self._chart.each("unit") if names else ():
            names.update(one.names("createsUnitsList"), one.names("whenCapturedChangesInto"))
        for trigger in self._chart.each("trigger") if names else ():
            made = (o for o in trigger.every("unitProperty") if "createsUnitsList" in o.parts)
            names.update(part for option in made for part in option.parts)
        return names

    def owners(self, player: str) -> dict[str, str]:
        """Whose each unit is: the player's if they can have it, or else the first who can."""
        found, fielded = dict.fromkeys(self._chart.units, player), self._fielded
        for one in (*reversed(self.players), player):
            found |= dict.fromkeys(fielded.get(one, ()), one)
        return found


def _bought(rules: Iterable[Rule]) -> set[str]:
    return {unit for rule in rules for unit in rule.units}
