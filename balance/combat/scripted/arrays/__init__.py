"""A fast path in floats for wide fights, and for many duels at once. It needs numpy."""
