"""From a step of chance to a distribution. Knows no game."""
