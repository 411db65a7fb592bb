"""What users run: the command line, the desk, the widgets and the report."""
