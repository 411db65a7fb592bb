"""How metagames are drawn."""
