"""The starter rules. Each is a TOML file here, beside a small roster to try it on."""

import tomllib
from pathlib import Path


def starters() -> dict[str, Path]:
    return {file.stem: file for file in sorted(Path(__file__).parent.glob("*.toml"))}


def starter_needs() -> list[str]:
    """A phrase for each starter that needs columns, which names them."""
    phrases = []
    for name, file in starters().items():
        stats = tomllib.loads(file.read_text(encoding="utf-8"))["stats"]
        if needs := [stat for stat, entry in stats.items() if "default" not in entry]:
            phrases.append(f"{name} needs {', '.join(needs)}")
    return phrases
