"""The starter rules. Each is a TOML file here, beside a small roster to try it on."""

from pathlib import Path


def starters() -> dict[str, Path]:
    return {file.stem: file for file in sorted(Path(__file__).parent.glob("*.toml"))}
