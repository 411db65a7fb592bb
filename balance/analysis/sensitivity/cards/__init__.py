"""How margins and doubts are drawn."""
