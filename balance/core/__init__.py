"""Values by path, formulas, Markov chains and outcomes. Knows no game."""
