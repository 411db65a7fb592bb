"""Workspaces, variants and safe writing."""
