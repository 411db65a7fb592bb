"""Upkeep: a toy mechanic, which a test copies into the package."""
