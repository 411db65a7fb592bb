"""Writing a game's changes onto a copy of the designer's own file, whatever its format."""
