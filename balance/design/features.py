"""The features that a game may use, each a folder whose parts load only when they are needed."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING, Literal

from balance.design.errors import unknown

if TYPE_CHECKING:
    from balance.combat.system import System

Part = Literal["rules", "words", "questions", "commands"]


@dataclass(frozen=True)
class Features:
    """Packages by name. A system's last name is the word that chooses it in rules.toml."""

    systems: tuple[str, ...]
    mechanics: tuple[str, ...]
    analyses: tuple[str, ...]

    @property
    def system_names(self) -> dict[str, str]:
        return {package.rpartition(".")[2]: package for package in self.systems}

    def system(self, name: str, place: str = "system") -> "System":
        if name not in self.system_names:
            raise unknown("combat system", name, self.system_names, place)
        system: System = import_module(self.system_names[name]).SYSTEM
        return system

    def parts(self, part: Part) -> Iterator[ModuleType]:
        """That file of each analysis and mechanic that has one."""
        names = (f"{package}.{part}" for package in (*self.analyses, *self.mechanics))
        return (import_module(name) for name in names if find_spec(name))
