"""Commands about metagame."""
