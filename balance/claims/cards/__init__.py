"""How verdicts on claims are drawn."""
