"""How results about point buy are drawn."""
