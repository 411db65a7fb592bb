"""The designer's desk. `controller` runs it, `entries` and `results` say what it shows."""
