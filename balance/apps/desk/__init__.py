"""The designer's desk. `clerk` runs it, `entries` and `results` say what it shows."""
