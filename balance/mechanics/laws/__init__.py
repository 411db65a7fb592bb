"""The balance laws that a roster is meant to obey."""
