"""One card for each unit: its role, its stats with their provenance, and its counters."""

from collections.abc import Mapping, Sequence

from balance.analysis.matchups.counters import BY_THE_ODDS, Counter
from balance.analysis.roster.cards.roster import labels
from balance.analysis.roster.unit_cards import UnitCards
from balance.combat.units import tier_of
from balance.design.design import Design
from balance.design.numbers import percent
from balance.render.blocks import Block, Card, Cell, Chips, Deck, Fold, Text, card
from balance.render.common import listing, marked, part_of, spelled, value_cell

_MOST_FOUND = 3
_SHOWN_OPEN = 6
_IN_THE_TITLE = ("id", "name", "role")


@card.register
def _(cards: UnitCards) -> Card:
    design, shown, stats = cards.design, cards.units, labels(cards.design)
    tiers = sorted({tier_of(design, unit) for unit in shown})
    blocks: list[Block | None] = []
    for tier in tiers:
        units = [unit for unit in shown if tier_of(design, unit) == tier]
        deck = Deck([_card(cards, unit, stats) for unit in units])
        title = listing(map(design.name, units))
        if design.system.tier_stat in design.schema.fields and (
            tiers != [1] or not design.schema.is_open
        ):
            title = f"Tier {tier}: {title}"
        blocks.append(Fold(title, [deck]) if len(shown) > _SHOWN_OPEN else deck)
    blocks.append(part_of(len(cards.web.units), design, "and looks for counters among those"))
    key = "† assumed, * edited. Stats that are stated to be 0, empty or false are left out. "
    if design.has_prices:
        key += f"A chance is the counter's, attacking alone; stated ones come first. {BY_THE_ODDS}"
    else:
        key += "Counters are counted in price, and these units have no cost."
    unit_set = f"Unit set {design.set_id}, content hash {design.content_hash()}."
    return Card("Unit cards", [*blocks, Text(key, "note"), Text(unit_set, "note")])


def _worth_showing(design: Design, path: str) -> bool:
    value, default = design.values[path], design.schema.defaults.get(path.partition(".")[2])
    if path.partition(".")[2] in design.schema.own:
        default = None  # The rule's default is no more usual than any other value.
    return bool((value and value != default) or design.basis([path]).mark)


def _card(cards: UnitCards, unit: str, shown: Mapping[str, str]) -> Card:
    design, stats = cards.design, cards.design.stats
    role = f"{unit}.role"
    main = [(label, value_cell(design, f"{unit}.{name}")) for name, label in shown.items()]
    rest = [
        (field, value_cell(design, path))
        for field in design.schema.fields
        if field not in (*stats, *_IN_THE_TITLE)
        and _worth_showing(design, path := f"{unit}.{field}")
    ]
    return Card(
        design.name(unit),
        [
            Text(spelled(says))
            if (says := design.values.get(role)) and _worth_showing(design, role)
            else None,
            Chips("", main, strong=True),
            Chips("", rest),
            *_counters(design, "Counters", [(c.target, c) for c in cards.web.by(unit)]),
            *_counters(design, "Countered by", [(c.unit, c) for c in cards.web.against(unit)]),
        ],
    )


def _counters(design: Design, title: str, counters: Sequence[tuple[str, Counter]]) -> list[Block]:
    stated = [(design.name(unit), _odds(one)) for unit, one in counters if one.stated]
    found = [(design.name(unit), _odds(one)) for unit, one in counters if not one.stated]
    more = [("and", Cell(f"{len(found) - _MOST_FOUND} more"))] if len(found) > _MOST_FOUND else []
    groups = [Chips("stated", stated), Chips("by the odds", [*found[:_MOST_FOUND], *more])]
    if not counters and not design.has_prices:
        return []
    if not counters:
        return [Text(title, "heading"), Text("Nothing stated, and nothing by the odds.", "note")]
    return [Text(title, "heading"), *(group for group in groups if group.chips)]


def _odds(counter: Counter) -> Cell:
    chance = percent(counter.trade.win, 0) if counter.trade else "cannot attack"
    if counter.refuted:
        return Cell(f"{chance}, not borne out", badge="fails")
    if counter.trade and counter.wins_alone:
        return marked(chance, counter.trade.basis)
    described = "; ".join(f"{one.claim.says or one.id} ({one.shown})" for one in counter.claims)
    mark = counter.trade.basis.mark if counter.trade else ""
    return Cell(chance, mark, tip=described, detail="alone; holds as described")
