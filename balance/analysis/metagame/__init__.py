"""Which armies are worth building: equal budgets, both seats, and a zero-sum game."""

SIZE = 3
