"""An import: how the columns were read, what changed, and what is still assumed."""

from typing import Any

from balance.claims.cards.check import laws
from balance.combat.system import rule_warnings
from balance.design.design import as_id
from balance.design.numbers import plural
from balance.formats.imported import Imported, Reading, Remark
from balance.render.blocks import Block, Card, Cell, Code, Table, Text, Tiles, card
from balance.render.common import listing, marked, value_cell, value_text

_MOST_ROWS = 40
_MOST_WARNINGS = 12
_MOST_CASES = 6


@card.register(Imported)
def _(result: Imported[Any]) -> Card:
    reading = result.reading
    briefly = (r._replace(about=(listing(r.about, 5),) * bool(r.about)) for r in reading.remarks)
    warnings = [*reading.warnings, *(str(remark) for remark in briefly if not remark.kind)]
    plain = [header for header, fields in reading.columns if _is_plain(header, fields)]
    columns = [
        [header or "(no header)", ", ".join(fields) or "left out"]
        for header, fields in reading.columns
        if not _is_plain(header, fields)
    ]
    more = len(warnings) - _MOST_WARNINGS
    by_stat = listing((f"{stat} ({n})" for stat, n in result.assumed_by_stat.most_common()), 12)
    assumed = f"Still assumed, by stat: {by_stat}. They include {listing(result.still_assumed, 4)}."
    blocks: list[Block | None] = [
        Table(["Column", "Read as"], columns) if columns else None,
        Text(f"Read under their own names: {listing(plain, 60)}.", "note") if plain else None,
        *(Text(warning, "assumed") for warning in warnings[:_MOST_WARNINGS]),
        Text(f"And {plural(more, 'more warning')}.", "assumed") if more > 0 else None,
        *_omissions([remark for remark in reading.remarks if remark.kind]),
        *_effects(result),
        Text(assumed, "assumed")
        if by_stat
        else Text("None of the units' own numbers is assumed.", "note"),
        *(Text(warning, "bad") for warning in rule_warnings(result.design)),
        *_rule(reading),
        Text(result.next_step, "good") if result.next_step else None,
    ]
    return Card(f"Read {plural(reading.units, 'unit')} from {reading.file}", blocks)


def _rule(reading: Reading) -> list[Block]:
    if not reading.rule:
        return []
    lines = [line for one in reading.starters for line in (f"# It reads {one.reads}.", one.command)]
    heading = Text("Starter rules that fit these columns. Each starts another game:")
    rule = Text(reading.rule, "assumed")
    return [rule, heading, Code(lines)] if lines else [rule]


def _is_plain(header: str, fields: tuple[str, ...]) -> bool:
    return bool(header) and fields in ((header,), (as_id(header),))


def _omissions(remarks: list[Remark]) -> list[Block]:
    """One row for each sort of thing that the odds leave out."""
    if not remarks:
        return []
    kinds: dict[str, dict[str, dict[str, None]]] = {}
    for one in remarks:
        kinds.setdefault(one.kind, {}).setdefault(one.gist, {}).update(dict.fromkeys(one.about))
    rows: list[list[Cell | str] | str] = []
    for kind, its in kinds.items():
        shown = sorted(its, key=lambda gist: -len(its[gist]))[:_MOST_CASES]
        rows.append(kind + f" ({len(shown)} of {len(its)})" * (len(its) > len(shown)))
        rows += [[gist, listing(its[gist], 3)] for gist in shown]
    note = "Each result repeats the lines for its own units, and --json lists them all."
    return [Text("Not modelled", "heading"), Table(["What", "For"], rows), Text(note, "note")]


def _capped(title: str, columns: list[str], lines: list[list[Cell]], count: int) -> list[Block]:
    title += f" (the first {len(lines)} of {count:,})" * (count > len(lines))
    return [Text(title, "heading"), Table(columns, lines)] if lines else []


def _effects(result: Imported[Any]) -> list[Block | None]:
    if result.before is None:
        return []
    changed, flipped, added = result.changed, result.flipped, result.reading.added
    counts = {
        "Values changed": len(changed),
        "Assumptions confirmed": len(result.confirmed),
        "New units": len(added),
        "Verdicts flipped": len(flipped),
    }
    values = [
        [
            Cell(path),
            value_cell(result.before.design, path),
            Cell(value_text(result.design, path, new)),
        ]
        for path, _, new in changed[:_MOST_ROWS]
    ]
    verdicts = [
        [
            Cell(now.claim.says or now.id, detail=now.id),
            Cell(now.stated),
            marked(now.shown, now.basis),
            Cell(now.verdict, badge=now.verdict, detail=f"was: {was.verdict}"),
        ]
        for was, now in flipped[:_MOST_ROWS]
    ]
    return [
        Tiles([(label, Cell(f"{count:,}")) for label, count in counts.items()]),
        Text(f"New units: {listing(map(result.design.name, added))}.") if added else None,
        *_capped("What changed", ["Value", ">From", ">To"], values, len(changed)),
        *_capped(
            "Verdicts that flipped", ["Claim", ">Stated", ">Now", "Verdict"], verdicts, len(flipped)
        ),
        *laws(result.after),
    ]
