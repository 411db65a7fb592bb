"""Questions about the whole roster, and about changing it."""
