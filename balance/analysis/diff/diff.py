"""What a change did: to the values, the claims, the laws and every matchup."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import isclose
from typing import Any, Literal

from balance.analysis.matchups.table import MOST_SHOWN, Matchup, matchups, spotlight
from balance.claims.check import Check
from balance.claims.laws import Breach, breaches
from balance.claims.reprint import Reprint, stale_figures
from balance.claims.verdict import Verdict
from balance.combat.fight import Words, read_conditions
from balance.design.design import Design
from balance.design.errors import TooLarge
from balance.design.numbers import Chance, plain
from balance.result import Result

MOST_UNITS = 100


@dataclass(frozen=True)
class ValueChange:
    """A side is None where that game has no such value."""

    path: str
    before: Any
    after: Any

    def as_json(self) -> dict[str, Any]:
        return {"path": self.path, "from": self.before, "to": self.after}


@dataclass(frozen=True)
class ClaimChange:
    """A side is None where that game has no such claim."""

    id: str
    before: Verdict | None
    after: Verdict | None

    @property
    def latest(self) -> Verdict:
        verdict = self.after or self.before
        assert verdict
        return verdict

    @property
    def restated(self) -> bool:
        """Whether the claim itself was rewritten, which can mend it with no change to the game."""
        if not (self.before and self.after):
            return False
        old, new = self.before.claim, self.after.claim
        return (old.value, old.stated) != (new.value, new.stated)

    @property
    def change(self) -> Literal["broken", "mended", "added", "removed", "unchecked", "moved"]:
        was, now = (side and side.verdict for side in (self.before, self.after))
        if now == "fails" and was != "fails":
            return "broken"
        if not was or not now:
            return "added" if now else "removed"
        if self.after and self.after.met and was in ("fails", "erratum"):
            return "mended"
        return "unchecked" if now == "unchecked" != was else "moved"

    def as_json(self) -> dict[str, Any]:
        keys = ("verdict", "stated", "computed", "margin", "method")
        before, after = (
            side and {key: value for key, value in side.as_json().items() if key in keys}
            for side in (self.before, self.after)
        )
        latest = self.latest
        fields = {"id": self.id, "says": latest.claim.says or "", "kind": latest.kind}
        return fields | {
            "change": self.change,
            "restated": self.restated,
            "from": before,
            "to": after,
            "assumes": list(latest.assumes),
        }


@dataclass(frozen=True)
class LawChange:
    """A side is None where that game obeys the law."""

    before: Breach | None
    after: Breach | None

    @property
    def latest(self) -> Breach:
        breach = self.after or self.before
        assert breach
        return breach

    @property
    def change(self) -> Literal["broken", "mended", "moved"]:
        return "moved" if self.before and self.after else "broken" if self.after else "mended"

    def as_json(self) -> dict[str, Any]:
        latest = self.latest
        fields = {"id": latest.id, "change": self.change, "message": latest.message}
        return fields | {"assumes": list(latest.basis.assumed)}


@dataclass(frozen=True)
class MatchupChange:
    """A side is None where that game lacks one of the two units."""

    attacker: str
    defender: str
    when: tuple[str, ...]
    before: Matchup | None
    after: Matchup | None

    @property
    def wins(self) -> tuple[Chance | None, Chance | None]:
        """The win chance before and after; None where there is no such attack."""
        return self.before.win if self.before else None, self.after.win if self.after else None

    @property
    def shift(self) -> float | None:
        was, now = self.wins
        return None if was is None or now is None else float(now - was)

    @property
    def change(self) -> Literal["", "moved", "allowed", "forbidden", "added", "removed"]:
        was, now = self.wins
        if was == now:
            return ""
        # Sums of floats taken in another order differ in their last places.
        if isinstance(was, float) and isinstance(now, float) and isclose(was, now, rel_tol=1e-12):
            return ""
        if not (self.before and self.after):
            return "added" if self.after else "removed"
        return "allowed" if was is None else "forbidden" if now is None else "moved"

    @property
    def assumes(self) -> tuple[str, ...]:
        sides = filter(None, (self.before, self.after))
        return tuple(dict.fromkeys(path for side in sides for path in side.basis.assumed))

    def as_json(self) -> dict[str, Any]:
        was, now = (None if win is None else float(win) for win in self.wins)
        fields = {"attacker": self.attacker, "defender": self.defender, "when": list(self.when)}
        change = {"change": self.change, "from": was, "to": now, "shift": plain(self.shift)}
        return fields | change | {"assumes": list(self.assumes)}


Grid = Mapping[tuple[str, str], MatchupChange]


@dataclass(frozen=True, eq=False, repr=False)
class Diff(Result):
    """`values`, `claims`, `laws` and `matchups` hold only what moved.

    `grids` has every pairing, under each set of conditions that was compared. `skipped` says why
    any could not be, and `left_out` names the units of a very large roster that were not paired.
    """

    before: Design
    after: Design
    values: tuple[ValueChange, ...]
    claims: tuple[ClaimChange, ...]
    laws: tuple[LawChange, ...]
    grids: Mapping[tuple[str, ...], Grid]
    turns: int | None = None
    skipped: str = ""
    left_out: tuple[str, ...] = ()

    @property
    def added_units(self) -> tuple[str, ...]:
        return tuple(unit for unit in self.after.units if unit not in self.before.units)

    @property
    def removed_units(self) -> tuple[str, ...]:
        return tuple(unit for unit in self.before.units if unit not in self.after.units)

    @property
    def matchups(self) -> tuple[MatchupChange, ...]:
        return tuple(one for grid in self.grids.values() for one in grid.values() if one.change)

    @property
    def broken(self) -> tuple[ClaimChange, ...]:
        """The relationships that fail now and did not before."""
        return self._relationships("broken")

    @property
    def mended(self) -> tuple[ClaimChange, ...]:
        return self._relationships("mended")

    @property
    def reprints(self) -> tuple[Reprint, ...]:
        """The figures that moved and no longer match what is printed."""
        return stale_figures(one.after for one in self.claims if one.after)

    @property
    def empty(self) -> bool:
        units = self.added_units or self.removed_units
        return not (self.values or self.claims or self.laws or units or self.matchups)

    def _relationships(self, change: str) -> tuple[ClaimChange, ...]:
        return tuple(c for c in self.claims if c.change == change and c.latest.kind != "figure")

    @property
    def unmodelled(self) -> tuple[str, ...]:
        return self.after.unmodelled(("combat", *self.after.units))

    def as_json(self) -> dict[str, Any]:
        return {
            "values": [one.as_json() for one in self.values],
            "units": {"added": list(self.added_units), "removed": list(self.removed_units)},
            "claims": [one.as_json() for one in self.claims],
            "reprints": [one.as_json() for one in self.reprints],
            "laws": [one.as_json() for one in self.laws],
            "matchups": [one.as_json() for one in self.matchups],
            "skipped": self.skipped or None,
            "left_out": list(self.left_out),
        }


def diff(old: Check, new: Check, *, when: Words | None = None, turns: int | None = None) -> Diff:
    """With no `when`, matchups are fought in the open and under each condition that changed."""
    before, after = old.design, new.design
    values, grids, skipped = tuple(_values(before, after)), {}, ""
    if when is None:
        touched = {part for one in values for part in one.path.split(".")[1:-1]}
        shared = after.system.conditions(after).keys() & before.system.conditions(before).keys()
        settings = [(), *((name,) for name in sorted(shared & touched))]
    else:
        read_conditions(before, when)
        settings = [tuple(read_conditions(after, when))]
    units = _compared(before, after, values)
    for setting in settings:
        try:
            grids[setting] = _grid(before, after, units, setting, turns)
        except TooLarge as error:
            skipped = str(error)
    claims, laws = tuple(_claims(old, new)), tuple(_laws(before, after))
    left_out = tuple(unit for unit in after.units if unit not in units)
    return Diff(before, after, values, claims, laws, grids, turns, skipped, left_out)


def _values(before: Design, after: Design) -> Iterator[ValueChange]:
    # A unit that only one side has is told as a unit, not as thirty values.
    lone = set(before.units) ^ set(after.units)
    rules = {*before.rule_paths, *after.rule_paths}
    for path in dict.fromkeys((*before.values, *after.values)):
        was, now = before.values.get(path), after.values.get(path)
        if was != now and (path in rules or path.partition(".")[0] not in lone):
            yield ValueChange(path, was, now)


def _claims(old: Check, new: Check) -> Iterator[ClaimChange]:
    was, now = ({verdict.id: verdict for verdict in side.claims} for side in (old, new))
    for name in was | now:
        change = ClaimChange(name, was.get(name), now.get(name))
        first, second = (
            side and (side.verdict, side.computed, side.margin)
            for side in (change.before, change.after)
        )
        if first != second or change.restated:
            yield change


def _laws(before: Design, after: Design) -> Iterator[LawChange]:
    was, now = ({breach.id: breach for breach in breaches(side)} for side in (before, after))
    for name in was | now:
        first, second = was.get(name), now.get(name)
        if (first and first.message) != (second and second.message):
            yield LawChange(first, second)


def _compared(before: Design, after: Design, values: Sequence[ValueChange]) -> set[str]:
    """Every unit, or of a very large roster those that changed and a spread of the rest."""
    units = dict.fromkeys((*after.units, *before.units))
    if max(len(before.units), len(after.units)) <= MOST_UNITS:
        return set(units)
    named = {part for one in values for part in one.path.split(".")}
    named |= set(before.units) ^ set(after.units)
    return {*[unit for unit in units if unit in named][:MOST_SHOWN], *spotlight(after)}


def _grid(
    before: Design, after: Design, units: set[str], when: tuple[str, ...], turns: int | None
) -> Grid:
    def cells(side: Design) -> Mapping[tuple[str, str], Matchup]:
        own = [unit for unit in side.units if unit in units]
        return matchups(side, when=when, turns=turns, units=own).cells if own else {}

    was, now = cells(before), cells(after)
    return {
        pair: MatchupChange(*pair, when, was.get(pair), now.get(pair)) for pair in {**now, **was}
    }
