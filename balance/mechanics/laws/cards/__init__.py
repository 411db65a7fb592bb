"""How results about the laws are drawn."""
