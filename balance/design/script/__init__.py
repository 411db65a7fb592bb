"""The language of written rules. A script is parsed, checked and compiled, and never run."""

from balance.design.script.names import FIGHT_NAMES, Mentions, check, mentions
from balance.design.script.script import Script, parse

__all__ = ["FIGHT_NAMES", "Mentions", "Script", "check", "mentions", "parse"]
