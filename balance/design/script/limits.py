"""How large a script and its values may be. Each is far above what a real rule needs."""

MAX_LENGTH = 20_000
MAX_DEPTH = 100
# Every call of a function counts its whole body again.
MAX_INSTRUCTIONS = 10_000
MAX_ITEMS = 10_000
MAX_DICE = 10_000
MAX_SIDES = 1_000_000
MAX_BITS = 5_000
MAX_STATE = 10**9
