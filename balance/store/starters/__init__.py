"""The starter rules. Each is a TOML file here, beside a small roster to try it on."""

import tomllib
from pathlib import Path


def starters() -> dict[str, Path]:
    return {file.stem: file for file in sorted(Path(__file__).parent.glob("*.toml"))}


def _needs() -> dict[str, list[str]]:
    rules = {name: tomllib.loads(file.read_text("utf-8")) for name, file in starters().items()}
    return {
        name: [stat for stat, entry in rule["stats"].items() if "default" not in entry]
        for name, rule in rules.items()
    }


def starter_stats() -> list[str]:
    """Each stat that some starter needs a column for."""
    return sorted({stat for stats in _needs().values() for stat in stats})


def starter_needs() -> list[str]:
    """A phrase for each starter that needs columns, which names them."""
    return [f"{name} needs {', '.join(stats)}" for name, stats in _needs().items() if stats]
