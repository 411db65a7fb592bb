"""How results about supply are drawn."""
