"""How results about production are drawn."""
