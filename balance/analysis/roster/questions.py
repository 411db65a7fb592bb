"""Questions about a game's units and rules."""

from __future__ import annotations

from typing import TYPE_CHECKING

from balance.store.game import StoredGame

if TYPE_CHECKING:
    from balance.analysis.roster.roster import Roster, Sources
    from balance.analysis.roster.rulebook import Rulebook
    from balance.analysis.roster.unit_cards import UnitCards


def roster(game: StoredGame) -> Roster:
    """Each unit's main stats, marked by provenance."""
    from balance.analysis.roster.roster import Roster

    return Roster(game.design)


def cards(game: StoredGame, *units: str) -> UnitCards:
    """Each unit's card: stats, role, what it counters and what counters it."""
    from balance.analysis.roster.unit_cards import unit_cards

    return unit_cards(game.design, game.book, *units)


def rulebook(game: StoredGame) -> Rulebook:
    """How a fight goes in this game, with its settings, conditions and supports."""
    from balance.analysis.roster.rulebook import rulebook

    return rulebook(game.design)


def sources(game: StoredGame, *patterns: str) -> Sources:
    """Where values come from: a path, a unit, a section or a glob; by default, the rules."""
    from balance.analysis.roster.roster import Sources

    design = game.design
    # A notebook that serves several games may ask for a section that only some systems have.
    features = design.schema.features
    systems = map(features.system, features.system_names if patterns else ())
    foreign = {name for system in systems for name in system.rules.model_fields}
    foreign -= design.schema.rules.model_fields.keys()
    known = [one for one in patterns if one.partition(".")[0] not in foreign] or patterns
    return Sources(design, design.paths(*known) if patterns else design.rule_paths)
