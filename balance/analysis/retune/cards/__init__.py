"""How repairs are drawn."""
