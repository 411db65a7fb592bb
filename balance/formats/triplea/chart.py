"""What the parts of an import share: the map's names and attachments, and the remarks so far."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from balance.design.errors import bad_input, quote, suggest
from balance.formats.triplea.attachments import KINDS, Attachment, Option, read_attachments
from balance.formats.triplea.document import Tag, fault
from balance.formats.triplea.properties import Properties
from balance.formats.triplea.remarks import EVERY_BATTLE, RARE, Remarks
from balance.store.unit_set import MAX_UNITS

MOST_MENTIONS = 1_000_000

# TripleA looks these up by name, and never sees one that has another.
_NAMES = {
    "unit": "unitAttachment",
    "support": "supportAttachment",
    "terrain": "territoryEffectAttachment",
}


@dataclass
class Chart:
    """`units` and `terrains` hold the line that declares each name."""

    game: Tag
    remarks: Remarks
    units: dict[str, int]
    terrains: dict[str, int]
    players: list[str]
    properties: Properties
    attachments: dict[str, list[Attachment]] = field(default_factory=dict)
    _mentions: int = 0

    @classmethod
    def of(cls, game: Tag, remarks: Remarks) -> "Chart":
        def declared(*path: str) -> dict[str, int]:
            return {tag.need("name"): tag.line for tag in game.all(*path)}

        units = declared("unitList", "unit")
        if not 0 < len(units) <= MAX_UNITS:
            cause = f"it has over {MAX_UNITS:,} units" if units else "it has no units"
            raise bad_input("", cause, "Check its <unitList>.")
        terrains = declared("territoryEffectList", "territoryEffect")
        players = list(declared("playerList", "player"))
        chart = cls(game, remarks, units, terrains, players, Properties(game, remarks))
        chart._sort(read_attachments(game))
        return chart

    def _sort(self, attachments: Iterable[Attachment]) -> None:
        kept: dict[tuple[str, str, str], Attachment] = {}
        for one in attachments:
            wanted = _NAMES.get(one.kind, "")
            if one.kind not in KINDS.values():
                unit = one.to if one.to in self.units else EVERY_BATTLE
                self.remarks.omit(RARE, unit, "it has an unknown kind of attachment, {}", one.kind)
                continue
            if one.kind == "terrain":
                known("territory effect", one.to, self.terrains, one.line)
            elif wanted:
                known("unit", one.to, self.units, one.line)
            if wanted and wanted != (
                one.name[: len(wanted)] if one.kind == "support" else one.name
            ):
                what = f"TripleA ignores an attachment that is not named {wanted}, and so does this"
                self.remarks.warn(f"{what} import", f"{one.name} on {one.to} (line {one.line})")
                continue
            if (key := (one.kind, one.name, one.to)) in kept and wanted:
                what = "A second attachment of one name replaces the first"
                self.remarks.warn(what, f"{one.name} on {one.to} (line {one.line})")
            kept[key] = one
        for one in kept.values():
            self.attachments.setdefault(one.kind, []).append(one)

    def each(self, kind: str) -> list[Attachment]:
        return self.attachments.get(kind, [])

    def named(self, option: Option, names: Iterable[str] | None = None) -> list[str]:
        """The units that an option lists, each of which must exist."""
        parts = option.parts if names is None else names
        found = (known("unit", name, self.units, option.line) for name in parts)
        return self.counted(list(dict.fromkeys(found)), option.line)

    def counted(self, units: list[str], line: int) -> list[str]:
        """A list that the game's files will hold. One shorthand can stand for thousands."""
        self._mentions += len(units)
        if self._mentions > MOST_MENTIONS:
            cause = f"its lists of units come to over {MOST_MENTIONS:,} names"
            raise fault(line, cause, "Import a part of the map.")
        return units

    def bounded(self, unit: str, what: str, value: int, least: int, most: int) -> int:
        """A number that the game's files can hold. Results tell of any that had to change."""
        if (kept := max(least, min(most, value))) != value:
            self.remarks.omit(RARE, unit, f"its {what} of {value:,} is taken as {kept:,}")
        return kept

    def omit(self, kind: str, units: Iterable[str], what: str, detail: str = "") -> None:
        for unit in filter(self.units.__contains__, units):
            self.remarks.omit(kind, unit, what, detail)


def known(kind: str, name: str, names: Collection[str], line: int) -> str:
    """TripleA refuses to load a map that uses a name without declaring it."""
    if name in names:
        return name
    if name.strip() in names:
        return name.strip()
    raise fault(line, f"no {kind} {quote(name)} is declared", suggest(name, names))
