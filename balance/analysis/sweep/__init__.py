"""Claim quantities over a grid of values.

`grid` reads the values, `measures` the quantities, and `run` shares the points among workers.
"""
