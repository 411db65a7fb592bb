"""Outside files: each folder recognises, reads and writes one kind."""
