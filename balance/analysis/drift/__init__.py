"""How far a changed game plays from the game that it was, over a fixed set of reference fights."""
