"""How purchases are drawn."""
