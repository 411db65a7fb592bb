"""Values by path, provenance, formulas and scripts, schemas and errors. Knows no game."""
