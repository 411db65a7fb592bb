"""Questions that can be asked of any game, one kind to a folder."""
