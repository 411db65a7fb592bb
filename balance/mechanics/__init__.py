"""The optional parts of a game, one to a folder."""
