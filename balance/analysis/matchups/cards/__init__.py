"""How matchups are drawn."""
