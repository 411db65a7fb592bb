"""Released import paths, kept for the programs that use them."""
