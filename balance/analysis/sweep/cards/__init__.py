"""How sweeps are drawn."""
