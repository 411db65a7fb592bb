"""The repair that keeps a game playing as it did: `retune --keep matchups`.

It knows a game only through paths, fights and claims. `run` explains the method.
"""
