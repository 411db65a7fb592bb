"""A change review, in the order that a reviewer asks: what, why, what broke, and what now."""

from collections.abc import Iterator
from dataclasses import replace

from balance.analysis.diff.cards.diff import (
    KEY,
    claims_moved,
    laws_crossed,
    section,
    what_changed,
)
from balance.analysis.diff.review import Review
from balance.analysis.drift.cards import side_effect_blocks
from balance.design.numbers import fixed, plural
from balance.render.blocks import Block, Card, Cell, Code, Fold, Table, Text, card
from balance.render.common import listing, marked
from balance.store.game import command_for
from balance.store.selection import Selection

_MOST_OPEN = 8


@card.register
def _(review: Review) -> Card:
    title = " + ".join((review.game.title, *review.game.variants))
    return Card(f"Change review: {title}", list(review_blocks(review)))


def review_blocks(review: Review) -> Iterator[Block]:
    if review.overall.empty:
        yield Text("No value, claim, law or matchup differs.", "good")
        return
    yield _verdict(review)
    yield Text("What was changed, and why", "heading")
    if review.says:
        yield Text(review.says)
    yield from what_changed(review.intended, _MOST_OPEN, titled=False)
    yield from _broke(review)
    if review.edits:
        yield from _repair(review)
    yield from side_effect_blocks(review.side_effects, repaired=bool(review.edits))
    yield from _claims_changed(review)
    yield from section("Figures to correct in the documents", _corrections(review), _MOST_OPEN)
    yield _variant(review)
    yield Text(f"{review.side_effects.drift.method} {KEY}", "note")


def _broken(review: Review, *, repaired: bool) -> int:
    diff = review.overall if repaired else review.intended
    return len(diff.broken) + sum(law.change == "broken" for law in diff.laws)


def _verdict(review: Review) -> Text:
    drift = review.side_effects.drift
    before, after = (fixed(one, 1) for one in (drift.unrepaired, drift.repaired))
    broke, left = (_broken(review, repaired=one) for one in (False, True))
    count = plural(broke, "relationship or law", "relationships and laws") if broke else "nothing"
    says = f"The change breaks {count}, and moves the game by {before} points of drift."
    if not review.edits:
        command = command_for(review.game, "retune", "--keep", "matchups")
        worth_it = broke or drift.unrepaired >= 1
        says += f" For a repair, run `{command}`." if worth_it else ""
        return Text(says, "bad" if broke else "plain")
    mends = f"leaves {left} broken" if left else "mends all that" if broke else "breaks nothing"
    says += f" The repair, in {plural(len(review.edits), 'edit')}, {mends}, with drift at {after}."
    return Text(says, "bad" if left or drift.repaired > drift.unrepaired + 0.5 else "good")


def _broke(review: Review) -> Iterator[Block]:
    diff = review.intended
    before = ", before the repair" if review.edits else ""
    broken = claims_moved(diff.broken, repaired=review.check if review.edits else None)
    yield from section("What that broke", broken, _MOST_OPEN)
    yield from section(f"Laws crossed{before}", laws_crossed(diff.laws), _MOST_OPEN)
    yield from section("What it mended", claims_moved(diff.mended), _MOST_OPEN)


def _repair(review: Review) -> Iterator[Block]:
    yield Text("The repair", "heading")
    lines = [
        [Cell(str(number)), Cell(edit.says, detail=edit.why)]
        for number, edit in enumerate(review.edits, 1)
    ]
    yield Table([">", "Edit, and why"], lines)
    if guesses := len(review.moved_guesses):
        moved = f"It moves {plural(guesses, 'value')} that we had assumed."
        yield Text(f"{moved} A moved value is marked *, but is no surer than it was.", "assumed")
    if review.since:
        since = f"Edited since the repair, whose reasons do not cover it: {listing(review.since)}."
        yield Text(since, "assumed")
    yield from section("Still broken", claims_moved(review.overall.broken), _MOST_OPEN)
    crossed = [law for law in review.overall.laws if law.change == "broken"]
    yield from section("Laws still broken", laws_crossed(crossed), _MOST_OPEN)
    intended = {one.path for one in review.intended.values if one in review.overall.values}
    values = tuple(one for one in review.overall.values if one.path not in intended)
    yield from what_changed(replace(review.overall, values=values), 0, units=False)


def _claims_changed(review: Review) -> Iterator[Block]:
    """A claim that is rewritten or switched off can pass with no change to the game."""
    corrected = {one.verdict.id for one in review.corrections}
    claims = [one for one in review.overall.claims if one.id not in corrected]
    dropped = [one for one in claims if one.change in ("unchecked", "removed")]
    rewritten = [one for one in claims if one.restated and one not in dropped]
    yield from section("Claims no longer checked", claims_moved(dropped), _MOST_OPEN)
    yield from section("Claims rewritten", claims_moved(rewritten), _MOST_OPEN)


def _corrections(review: Review) -> Table:
    lines = [
        [
            Cell(verdict.claim.says or verdict.id, detail=verdict.claim.source or ""),
            Cell(printed),
            marked(now, verdict.basis),
        ]
        for verdict, printed, now in review.corrections
    ]
    return Table(["Figure", ">Printed", ">Now"], lines)


def _variant(review: Review) -> Fold:
    game = review.game
    command = Selection(game.name, ("reviewed",), roster=game.roster_file).command("report")
    how = f"Save this as rules/{game.name}/variants/reviewed.toml, and run: {command}"
    return Fold("To reproduce it", [Text(how), Code(review.variant_text.splitlines())])
