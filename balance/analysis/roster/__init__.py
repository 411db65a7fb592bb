"""A game's units and rules, at a glance."""
