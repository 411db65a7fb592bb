"""The one list of features. docs/reference/architecture.md says what each folder may hold."""

from balance.design.features import Features

FEATURES = Features(
    systems=(
        "balance.systems.race",
        "balance.systems.stack",
        "balance.systems.d20",
        "balance.systems.written",
    ),
    # A game's fingerprint follows the order of its rules, and so of these.
    mechanics=(
        "balance.mechanics.production",
        "balance.mechanics.laws",
        "balance.mechanics.supply",
        "balance.mechanics.structures",
        "balance.mechanics.point_buy",
        "balance.mechanics.campaign",
    ),
    analyses=(
        "balance.analysis.fights",
        "balance.analysis.matchups",
        "balance.analysis.checks",
        "balance.analysis.roster",
        "balance.analysis.diff",
        "balance.analysis.retune",
        "balance.analysis.sensitivity",
        "balance.analysis.sweep",
        "balance.analysis.metagame",
        "balance.analysis.purchases",
    ),
)

# An outside file goes to the first of these that recognises it.
FORMATS = (
    "balance.formats.triplea",
    "balance.formats.markdown",
    "balance.formats.table",
)
