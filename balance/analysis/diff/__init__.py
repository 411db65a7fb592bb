"""What a change did to a game."""
