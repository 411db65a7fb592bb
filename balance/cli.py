"""The released entry point of the `balance` command, which installed scripts import by name."""

from balance.apps.cli import app, main

__all__ = ["app", "main"]
