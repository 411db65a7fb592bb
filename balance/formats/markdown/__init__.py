"""Design documents whose figures are tagged with their claims."""
