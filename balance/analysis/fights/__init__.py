"""The odds of one fight."""
