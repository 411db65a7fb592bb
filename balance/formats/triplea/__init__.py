"""Reading a TripleA map's XML as a stack game."""
