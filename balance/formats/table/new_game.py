"""Starting a game from a table of units."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from balance.design.errors import BadInput, Fault, bad_input
from balance.design.features import Features
from balance.formats.format import ImportOptions, NewGame
from balance.formats.imported import Reading, StarterOffer
from balance.formats.table import advice, fitting, rules_text, units
from balance.formats.table.advice import ImportCommand
from balance.formats.table.grid import Grid
from balance.formats.table.new_units import SYSTEM, TableUnits, Unheld, system_units
from balance.formats.table.reading import grids
from balance.formats.table.rule_file import WRITTEN, RuleFile
from balance.formats.table.sources import sources_text
from balance.formats.table.written_units import (
    HITS,
    fitted_rule,
    own_table,
    vet_needs,
    written_units,
)
from balance.store.game_writing import roster_text, write_game
from balance.store.import_record import ImportRecord
from balance.store.text import read_text, read_toml
from balance.store.workspace import Workspace

_SYSTEMS = {
    "race": "a hit race: each round the attacker scores a hit with the chance attack / (attack + "
    "defence), and otherwise the defender does",
    "stack": "stack battles: a six-sided die hits if it shows its unit's strength or less",
}


@dataclass(frozen=True)
class _OldGame:
    """The game that an import replaces, if any. `assumed` is what its own import assumed."""

    rules: Path
    tables: Mapping[str, Any]
    assumed: Mapping[str, Any]

    @classmethod
    def at(cls, root: Path, name: str) -> "_OldGame":
        rules, tables, record = root / f"rules/{name}/rules.toml", {}, None
        if rules.exists():
            with suppress(BadInput):
                tables = read_toml(rules)
                record = ImportRecord.read(root, name)
        return cls(rules, tables, record.options.get("assumed", {}) if record else {})

    @property
    def system(self) -> str | None:
        return self.tables.get("system")

    @property
    def has_our_rules(self) -> bool:
        """Whether its rules are still those that an import chose."""
        return bool(self.tables) and self.assumed.get("rules") == _digest(read_text(self.rules))


@dataclass(frozen=True)
class _Plan:
    """A game that is ready to write. It `replaces_rules` unless any old ones are to stay."""

    table: TableUnits
    rules: str
    says: str
    replaces_rules: bool
    rule: RuleFile | None = None
    assumed: Mapping[str, Any] | None = None


def start_game(workspace: Workspace, source: Any, name: str, options: ImportOptions) -> NewGame:
    """Write the game's files, all or none."""
    if options.player is not None:
        raise bad_input("--player", "only a TripleA map has players", "Leave it out.")
    if options.rule is not None and options.system not in (None, WRITTEN):
        cause = f"a rule makes a written game, not a {options.system} one"
        raise bad_input("--rule", cause, "Leave out --system.")
    features, (name, root) = workspace.features, workspace.new_game(name, force=options.force)
    features.system(options.system or SYSTEM, "--system")
    (file, found), old = grids(source, options.sheet), _OldGame.at(root, name)
    command = ImportCommand(file if getattr(source, "is_file", False) else None, name, options)
    with advice.ending_on(command):
        plan = _plan(features, file, found, command, old)
    table, reader, schema = plan.table, plan.table.reader, plan.table.reader.schema
    sources = f"data/{name}/sources.toml"
    vouched = plan.rule.sources(root / sources) if plan.rule else {}
    files = {
        f"data/{name}/roster.json": roster_text(name, table.roster, schema),
        sources: sources_text(table.roster, table.rows, schema, file, vouched),
        f"rules/{name}/rules.toml": plan.rules,
    }
    is_ours = options.rule is None and (plan.replaces_rules or not old.tables or old.has_our_rules)
    assumed = {**(plan.assumed or {}), **({"rules": _digest(plan.rules)} if is_ours else {})}
    kinds = {stat.name: stat.kind for stat in schema.own_stats} if plan.rule else {}
    was_ours = old.has_our_rules
    write_game(
        features,
        root,
        name,
        files,
        schema.system.sheet.variants,
        reader.warn,
        options=replace(
            options, system=schema.system_name, kinds=kinds, assumed=assumed
        ).how_to_read(),
        carried=(lambda _: plan.rules) if plan.replaces_rules else None,
        is_untouched=lambda text: was_ours or text == plan.rules,
    )
    columns, starters = (
        units.readings(table.layouts, reader),
        _offers(features, found, command, root, file),
    )
    reading = Reading(file, len(table.roster), columns, tuple(reader.warnings), tuple(table.roster))
    return NewGame(name, root, replace(reading, rule=plan.says, starters=starters), _advice(plan))


def _plan(
    features: Features, file: str, found: Sequence[Grid], command: ImportCommand, old: _OldGame
) -> _Plan:
    """A hit race if the table is one, and otherwise a written game."""
    options = command.options
    if options.rule is not None or (options.system or old.system) == WRITTEN:
        return _written_plan(features, file, found, command, old)
    try:
        read = re.findall(r"\w+", str(old.tables.get("combat", "")))
        table = system_units(features, file, found, options, read)
    except Unheld as error:
        if options.system is None and (not old.tables or old.has_our_rules):
            return _written_plan(features, file, found, command, old)
        written = replace(command, options=replace(options, system=WRITTEN))
        with suppress(BadInput):
            _written_plan(features, file, found, written, old)
            lead = "A game on a written rule can hold this table"
            error = Unheld(*error.faults, Fault("", lead, f"To start one: {written}"))
        raise error from None
    system = table.reader.schema.system_name
    says = f"Fights are {_SYSTEMS.get(system, f'on the {system} system')}. That rule is assumed."
    if old.system == system and not old.has_our_rules:
        says = "Fights follow the rules that the game had."
    return _Plan(table, rules_text.for_system(command.name, table), says, replaces_rules=False)


def _written_plan(
    features: Features, file: str, found: Sequence[Grid], command: ImportCommand, old: _OldGame
) -> _Plan:
    options, rule, fit, hits = command.options, None, None, None
    if options.rule is not None:
        rule = RuleFile.named(features, options.rule)
    elif old.system == WRITTEN and not old.has_our_rules:
        with suppress(BadInput):
            rule = replace(RuleFile.named(features, old.rules), is_kept=True)
    table = own_table(features, file, found, options, None if rule and rule.is_starter else rule)
    if rule is None:
        fits = fitting.fits(features, table.cells, table.chosen)
        fit = next(
            iter([one for one in fits if one.name == old.assumed.get("starter")] + fits), None
        )
    elif rule.is_starter:
        fit = fitting.fit(rule, table.cells, table.chosen)
    elif rule.is_kept:
        hits = old.assumed.get(HITS)
    elif not any(layout.faults for layout in table.layouts):
        vet_needs(rule, [stat for stat in rule.needs if stat not in table.cells], table)
    if rule is None or fit:
        rule = fitted_rule(table, fit) if fit else RuleFile.blank(features)
        hits = fitting.assumed_hits(fit, table.cells)
    had_price = rule.price
    rule = rule.with_price(table.resources)
    read = written_units(table, rule, {}, hits)
    if rule.price != had_price:
        read.reader.warn(
            f"A unit's price is assumed to be {rule.price}. Weigh them in price.formula."
        )
    elif not rule.price and "cost" not in read.stats:
        read.reader.warn(
            "No column is a cost. Odds, matchups, diff and re-tune work without one, and the "
            "questions about value will say that they need it."
        )
    return _Plan(
        read,
        rules_text.for_rule(command.name, rule, read),
        _says(rule, fit.reads(table.cells) if fit else ""),
        replaces_rules=not rule.is_kept or rule.price != had_price,
        rule=rule,
        assumed={HITS: hits, "starter": fit and fit.name},
    )


def _says(rule: RuleFile, reads: str) -> str:
    if rule.is_starter:
        reading = f" It reads {reads}." if reads else ""
        return f"Fights follow {rule.title}, marked assumed. {rule.gist}{reading}"
    if not rule.scripts.strip():
        return "No starter rule fits these columns, so this game has no fights yet."
    return (
        "Fights follow the rule that the game had."
        if rule.is_kept
        else f"Fights follow {rule.title}."
    )


def _advice(plan: _Plan) -> str:
    if plan.rule and not plan.rule.scripts.strip():
        return "Write your combat rule in {rules}, which lists the columns that each starter needs."
    if plan.rule and not plan.rule.is_starter:
        return "The rule is in {rules}."
    return "Set your own combat rule in {rules}."


def _offers(
    features: Features, found: Sequence[Grid], command: ImportCommand, root: Path, file: str
) -> tuple[StarterOffer, ...]:
    try:
        table = own_table(features, file, found, command.options)
    except BadInput:
        return ()
    if any(layout.faults for layout in table.layouts):
        return ()
    return advice.offers(fitting.fits(features, table.cells, table.chosen), table, command, root)


def _digest(text: str) -> str:
    return sha256("\n".join(text.splitlines()).encode()).hexdigest()[:16]
