"""How rosters and rules are drawn."""
