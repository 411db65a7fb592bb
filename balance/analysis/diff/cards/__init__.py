"""How changes are drawn."""
