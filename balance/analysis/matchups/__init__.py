"""Units against each other, one on one."""
