"""How results about structures and bombing raids are drawn."""
