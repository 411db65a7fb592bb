"""A written report, and its findings in their order."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, get_args

from balance.render.blocks import Finding, FindingKind
from balance.result import Result

_KINDS = get_args(FindingKind)
_LEADING = 5
# So that one kind of trouble cannot hide another.
_MOST_OF_A_KIND = 3
# A lesser fact is worth a place only in its own chapter.
_TELLING = 0.5
_IN_AN_ANSWER, _OF_ONE_RESULT = 4, 3


@dataclass(frozen=True)
class Located:
    """A finding, its chapter's number, and the `anchor` of the result that offered it."""

    finding: Finding
    chapter: int
    anchor: str


@dataclass(frozen=True, eq=False, repr=False)
class Report(Result):
    """`findings` are those of its first screen, and `passed` is as for `check`."""

    file: Path
    fingerprint: str
    passed: bool
    findings: tuple[Located, ...]

    def as_json(self) -> dict[str, Any]:
        found = [asdict(one.finding) | {"chapter": one.chapter} for one in self.findings]
        told = {"file": str(self.file), "fingerprint": self.fingerprint, "passed": self.passed}
        return told | {"findings": found}


def ranked(found: Iterable[Located]) -> list[Located]:
    """The most pressing first, and each sentence once."""
    best: dict[str, Located] = {}
    for one in sorted(found, key=lambda one: (_KINDS.index(one.finding.kind), -one.finding.size)):
        best.setdefault(one.finding.says, one)
    return list(best.values())


def leading(found: Iterable[Located]) -> list[Located]:
    """The five worst troubles and the chief doubt. More doubts, then facts, fill a short list."""
    every = ranked(found)

    def of(kind: FindingKind) -> list[Located]:
        return [one for one in every if one.finding.kind == kind]

    troubles = [*of("fault")[:_MOST_OF_A_KIND], *of("imbalance")[:_MOST_OF_A_KIND]]
    spare = [one for one in (*of("fault"), *of("imbalance")) if one not in troubles]
    chosen = [*troubles, *spare][:_LEADING] + of("doubt")[:1]
    telling = (one for one in reversed(of("fact")) if one.finding.size >= _TELLING)
    heard = {one.chapter for one in troubles}
    facts = {one.chapter: one for one in telling if one.chapter not in heard}
    fillers = [*of("doubt")[1:2], *ranked(facts.values())]
    return ranked([*chosen, *fillers[: max(0, _LEADING - len(chosen))]])


def answer(found: Sequence[Located]) -> list[Located]:
    """What one chapter opens with."""
    chosen: list[Located] = []
    for one in ranked(found):
        if sum(other.anchor == one.anchor for other in chosen) < _OF_ONE_RESULT:
            chosen.append(one)
    return chosen[:_IN_AN_ANSWER]
