"""The first screen of a report: what to act on, and how far to trust the numbers."""

from balance.analysis.diff.cards.review import review_blocks
from balance.analysis.diff.summary import Summary
from balance.analysis.roster.cards.roster import sources_table
from balance.analysis.roster.roster import Sources
from balance.claims.cards.check import claims_table, laws
from balance.design.numbers import plural
from balance.render.blocks import Block, Card, Cell, Fold, Text, Tiles, card

_MOST_ROWS = 6


@card.register
def _(summary: Summary) -> Card:
    return Card(" + ".join((summary.title, *summary.variants)), _blocks(summary))


def opening(summary: Summary) -> list[Block]:
    """The card's blocks that a report puts before its findings: a verdict, or a whole repair."""
    if summary.review is None:
        return []
    blocks = list(review_blocks(summary.review))
    return blocks if summary.review.edits else blocks[:1]


def _blocks(summary: Summary) -> list[Block | None]:
    if summary.review is None:
        return _standing(summary, summary.edits, _MOST_ROWS)
    shown = {one.path for one in summary.review.overall.values}
    edits = Sources(summary.edits.design, tuple(p for p in summary.edits.paths if p not in shown))
    return [
        *review_blocks(summary.review),
        Text("Where that leaves the game", "heading"),
        *_standing(summary, edits, 0),
    ]


def _standing(summary: Summary, edits: Sources, most: int) -> list[Block | None]:
    check, stats = summary.check, summary.roster.counts
    counts, broken = check.counts, len(check.problems)
    leaning = sum(1 for claim in check.claims if claim.assumes and claim.verdict == "holds")
    fitted = f"; {check.circular} hold because we fitted those" if check.circular else ""
    doubtful = f"{leaning} rest on assumed values{fitted}"
    holding = ("Claims that hold", counts["holds"], "holds", doubtful)
    if check.only_starters:
        holding = ("Starter claims met", counts["holds"], "", "made from the game's own numbers")
    tiles = [
        holding,
        ("Claims that fail", counts["fails"], "fails", f"{counts['unchecked']} cannot be checked"),
        ("Errata", counts["erratum"], "erratum", "untrue, as known mistakes in the documents"),
        ("Laws broken", broken, "fails", plural(len(check.warnings), "warning")),
        ("Stats assumed", stats["assumed"], "", f"of {stats.total()} combat stats and costs"),
    ]
    if check.only_starters and not check.warnings:
        # A game that was just imported has no documents to be wrong, and may have no laws.
        tiles = [tile for tile in tiles if tile[1] or tile[0] not in ("Errata", "Laws broken")]
    blocks: list[Block | None] = [
        Text(summary.notice, "assumed") if summary.notice else None,
        Tiles(
            [
                (label, Cell(str(n), badge=tone if n else "", detail=of))
                for label, n, tone, of in tiles
            ]
        ),
    ]
    if edits.paths:
        title = "Also marked as edited" if summary.diff else "Changed from the game's own files"
        count = plural(len(edits.paths), "value")
        blocks += _short(f"{title}: {count}", len(edits.paths) <= most, sources_table(edits))
    blocks += laws(check)
    todo = (
        ("fails", "relationship", "To re-tune: {} that the numbers break"),
        ("fails", "figure", "To reprint: {} that the numbers have moved"),
        ("erratum", None, "To correct in the documents: {}"),
    )
    for word, kind, title in todo:
        claims = [c for c in check.claims if c.verdict == word and kind in (None, c.kind)]
        if claims:
            count = plural(len(claims), kind) if kind else plural(len(claims), "erratum", "errata")
            blocks += _short(title.format(count), len(claims) <= most, claims_table(claims))
    return blocks


def _short(title: str, fits: bool, table: Block) -> list[Block]:
    """A long table is folded away, so that the summary stays one screen."""
    return [Text(title, "heading"), table] if fits else [Fold(title, [table])]
