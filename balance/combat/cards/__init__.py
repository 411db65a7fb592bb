"""How odds and formulas are drawn."""
