"""The released names of the `balance` command, which installed scripts import."""

from balance.apps.cli import main
from balance.apps.cli.app import build_app

__all__ = ["app", "main"]

app = build_app()
