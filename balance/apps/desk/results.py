"""The live half of the desk: claims, laws, matchups and power, as named parts of plain data."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from itertools import product
from typing import Any

from balance.analysis.matchups.cards.matchups import grouped
from balance.apps.desk.answers import Answer
from balance.apps.desk.draft import Draft
from balance.apps.desk.entries import Parts
from balance.apps.desk.questions import WARNINGS, Pairing, Standing, WatchedDuel, law_key, power_key
from balance.claims.cards.check import margin
from balance.claims.verdict import SHIPPED_SET, Verdict
from balance.design.numbers import number, percent, plural
from balance.mechanics.laws.power import INDEX
from balance.render import palette
from balance.render.blocks import SIGNS
from balance.render.common import listing, marked

# The claims' groups, worst first: id, heading, and whether it starts open.
GROUPS = (
    ("fault", "Cannot be worked out", True),
    ("broken", "Broken", True),
    ("pending", "Being worked out", True),
    ("warning", "Laws that this set need not obey", True),
    ("reprint", "Figures to reprint", True),
    ("moved", "Moved, and still holding", True),
    ("holds", "Relationships that hold", True),
    ("figure", "Figures that hold", False),
    ("erratum", "Errata in the source", False),
    ("unchecked", "Not checked", False),
)

Known = Mapping[Hashable, Answer]
Row = dict[str, Any]


class Results:
    """Words each answer once. A pending one has no figure at all, so none can be out of date."""

    def __init__(self, draft: Draft) -> None:
        self.draft, known = draft, draft.answers.known()
        self._opening = {name: known[key].value for name, key in draft.claim_keys.items()}
        self._worded: dict[str, tuple[Answer | None, Any]] = {}

    def parts(self) -> Parts:
        known = self.draft.answers.known()
        rows = dict(self._claims(known)) | dict(self._laws(known))
        return {
            "groups": GROUPS,
            "tally": self._tally(known, Counter(row["group"] for row in rows.values())),
            "warnings": _warnings(known.get(WARNINGS)),
            **rows,
            **self._matchups(known),
            "power": self._power(known),
        }

    def _word(self, name: str, answer: Answer | None, word: Callable[..., Any], *about: Any) -> Any:
        if answer is None or self._worded.get(name, (None,))[0] is not answer:
            self._worded[name] = answer, word(answer, *about)
        return self._worded[name][1]

    def _claims(self, known: Known) -> Iterator[tuple[str, Row]]:
        for place, (name, key) in enumerate(self.draft.claim_keys.items()):
            part = f"claim {name}"
            yield part, self._word(part, known.get(key), self._claim, name, place)

    def _claim(self, answer: Answer | None, name: str, place: int) -> Row:
        claim = self.draft.book.claims[name]
        row = {"id": name, "place": place, "says": claim.says or name, "group": "pending"}
        if answer is None:
            return row
        if answer.fault:
            return row | {"group": "fault", "note": answer.fault}
        verdict, opening = answer.value, self._opening[name]
        moved = opening is not None and opening.computed != verdict.computed
        value = marked(verdict.shown, verdict.basis)
        notes = [verdict.note]
        if verdict.circular:
            notes.append(f"Circular: {listing(verdict.circular, 3)} fitted to it.")
        if verdict.method == "float":
            notes.append("In floating point.")
        return row | {
            "group": _group(verdict, moved),
            "stated": verdict.stated + (SIGNS["assumed"] if claim.threshold == "assumed" else ""),
            "value": value.signed,
            "mark": value.mark,
            "was": opening.shown if moved else "",
            "margin": margin(verdict),
            "note": " ".join(filter(None, notes)),
            "tip": "\n".join(filter(None, (name, claim.source, claim.value, value.tip))),
        }

    def _laws(self, known: Known) -> Iterator[tuple[str, Row]]:
        broken = "broken" if self.draft.design.set_id == SHIPPED_SET else "warning"
        for place, (name, law) in enumerate(self.draft.laws.items(), -len(self.draft.laws)):
            answer = known.get(law_key(name))
            if answer and not answer.fault and answer.value is None:
                continue
            row = {"id": name, "place": place, "says": law.says, "group": "pending", "law": True}
            if answer and answer.fault:
                row |= {"group": "fault", "note": answer.fault}
            elif answer:
                says = marked(answer.value.message, answer.value.basis)
                row |= {"group": broken, "says": says.signed, "tip": says.tip}
            yield f"law {name}", row

    def _tally(self, known: Known, counts: Counter[str]) -> Row:
        """Each badge is a tone and its text. Nothing is called fine while an answer is pending."""
        laws = [known.get(law_key(name)) for name in self.draft.laws]
        obeyed = len([one for one in laws if one and one.value is None and not one.fault])
        holding = counts["moved"] + counts["holds"] + counts["figure"]
        wrong = [
            ["fails", f"{counts[group]} {words}"]
            for group, words in (
                ("fault", "in error"),
                ("broken", "broken"),
                ("reprint", "to reprint"),
            )
            if counts[group]
        ]
        if counts["pending"]:
            wrong.append(["unchecked", f"{counts['pending']} pending"])
        claims = len(self.draft.book.claims)
        left_out = self.draft.design.unmodelled(("combat", *self.draft.shown))
        caveat = f" Not modelled: {listing(left_out, 2)}." if left_out else ""
        fine = [f"{holding} of {plural(claims, 'claim')}"] if claims else []
        fine += [f"{obeyed} of {plural(len(laws), 'law')}"] if laws else []
        if not fine:
            return {"badges": [], "holding": f"This game has no claims or laws yet.{caveat}"}
        badges = wrong or [["holds", "Nothing fails"]]
        return {
            "badges": badges,
            "holding": f"Holding: {' and '.join(fine)}{caveat and '.'}{caveat}",
        }

    def _matchups(self, known: Known) -> Parts:
        draft, design = self.draft, self.draft.design
        units = grouped(design, draft.shown)
        parts: Parts = {
            "matrix": [[unit, design.name(unit)] for unit in units],
            "conditions": [
                [name, says, name in draft.when]
                for name, says in design.system.conditions(design).items()
            ],
        }
        for attacker, defender in product(units, repeat=2):
            part, answer = (
                f"duel {attacker} {defender}",
                known.get(Pairing(attacker, defender, draft.when)),
            )
            parts[part] = self._word(part, answer, _shade)
        return parts

    def _power(self, known: Known) -> list[Row] | None:
        design = self.draft.design
        if INDEX not in design:
            return None
        tier = design.system.tier_stat
        return [
            {"id": unit, "name": design.name(unit), "tier": design.values[f"{unit}.{tier}"]}
            | self._word(f"power {unit}", known.get(power_key(unit)), _bar)
            for unit in sorted(self.draft.shown, key=lambda unit: design.values[f"{unit}.{tier}"])
        ]


def _warnings(answer: Answer | None) -> Parts:
    """Slips in the combat rule, such as a share on the wrong scale."""
    return {"tone": "ask", "text": "\n".join(answer.value or ()) if answer else ""}


def _group(verdict: Verdict, moved: bool) -> str:
    figure = verdict.claim.is_figure
    if verdict.verdict == "fails":
        return "reprint" if figure else "broken"
    if verdict.verdict == "holds":
        return "figure" if figure else "moved" if moved else "holds"
    return verdict.verdict


def _shade(answer: Answer | None) -> list[str]:
    """A matchup's text, colour, classes and tip."""
    if answer is None:
        return ["…", "", "pending", "being worked out"]
    if answer.fault:
        return ["?", "", "fault", answer.fault]
    duel: WatchedDuel = answer.value
    cell, moved = duel.now, duel.has_moved
    was = f" (was {'not allowed' if duel.was is None else percent(duel.was)})" if moved else ""
    classes = ["moved"] if moved else []
    if cell.win is None:
        return ["", "", " ".join(classes), cell.refusal + was]
    method = "" if cell.method == "exact" else f", {cell.method}"
    assumed = f". Assumed: {listing(cell.basis.assumed, 4)}" if cell.basis.assumed else ""
    if not assumed:
        classes.append("sourced")
    return [
        percent(cell.win, 0).removesuffix("%"),
        palette.heat(float(cell.win)) if cell.win else "",
        " ".join(classes),
        f"{percent(cell.win)}{method}{was}{assumed}",
    ]


def _bar(answer: Answer | None) -> Row:
    if answer is None or answer.fault:
        return {"text": "?" if answer else "…", "tip": answer.fault if answer else ""}
    unit: Standing = answer.value
    index, limit = marked(number(unit.power, 1), unit.basis), unit.ceiling
    return {
        "index": float(unit.power),
        "text": index.signed,
        "mark": index.mark,
        "tip": index.tip,
        "ceiling": limit,
        "limit": "" if limit is None else marked(str(limit), unit.ceiling_basis).signed,
        "guessed": bool(unit.ceiling_basis.assumed),
        "over": limit is not None and unit.power > limit,
    }
