"""The combat systems, one to a folder. Each offers a `SYSTEM`, and none imports another."""
