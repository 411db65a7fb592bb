"""What a feature adds to claims: tables such as `[fight.assault]`, quantities and laws."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from balance.combat.outcome import Stage, Step
from balance.combat.system import Quantity
from balance.design.design import Design
from balance.design.errors import BadInput
from balance.design.features import Features
from balance.design.schema import Record
from balance.design.sections import need_section


@dataclass(frozen=True)
class SubjectWorking:
    """A subject worked step by step. `words` tells which quantity of its claims a step is."""

    title: str
    stages: Sequence[Stage] = ()
    words: Mapping[Step, str] = field(default_factory=dict)


@dataclass(frozen=True)
class SubjectKind:
    """One kind of table in a claims file.

    `prepare` turns a table into whatever the kind's quantities are computed from, and raises
    BadInput for a name that the game does not have. `naming` gives the section of the rules whose
    entries a key of the table names, and `reading` the one that a quantity would be 0 without.
    If it `is_played`, its quantities take many games, and are worked out only when asked for.
    `working` sets out a prepared one as a worked example.
    """

    says: str
    model: type[Record]
    prepare: Callable[[Design, Any], Any]
    quantities: Callable[[Design], Mapping[str, Quantity]]
    naming: Mapping[str, str] = field(default_factory=dict)
    reading: Mapping[str, str] = field(default_factory=dict)
    is_played: bool = False
    working: Callable[[Design, Any], SubjectWorking] | None = None

    def prepared(self, design: Design, table: Record, quantity: str = "") -> Any:
        """Raises Lacking, not BadInput, if the rules leave out a whole section that it needs."""
        need_section(design, self.reading.get(quantity, ""))
        try:
            return self.prepare(design, table)
        except BadInput as error:
            for fault in error.faults:
                need_section(design, self.naming.get(fault.place.partition(",")[0], ""))
            raise


@dataclass(frozen=True)
class EntryWords:
    """Words of each entry in a section of the rules, as in `ladder.workshop.output`.

    `says` and `entry` name one in the reference page. A quantity is given the entry's name.
    """

    says: str
    entry: str
    quantities: Mapping[str, Quantity]


@dataclass(frozen=True)
class ClaimWords:
    """What a feature's `words.py` offers as `WORDS`. Given a design, `laws` yield its `Law`s."""

    kinds: Mapping[str, SubjectKind] = field(default_factory=dict)
    of_a_unit: Mapping[str, Quantity] = field(default_factory=dict)
    of_an_entry: Mapping[str, EntryWords] = field(default_factory=dict)
    functions: Mapping[str, Quantity] = field(default_factory=dict)
    laws: tuple[Callable[[Design], Iterable[Any]], ...] = ()
    unchecked_laws: tuple[Callable[[Design], Iterable[Any]], ...] = ()


@cache
def words_of(features: Features) -> ClaimWords:
    """The words of all the features together."""
    each: list[ClaimWords] = [module.WORDS for module in features.parts("words")]
    return ClaimWords(
        {name: kind for words in each for name, kind in words.kinds.items()},
        {name: word for words in each for name, word in words.of_a_unit.items()},
        {name: word for words in each for name, word in words.of_an_entry.items()},
        {name: word for words in each for name, word in words.functions.items()},
        tuple(laws for words in each for laws in words.laws),
        tuple(laws for words in each for laws in words.unchecked_laws),
    )
