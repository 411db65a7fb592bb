"""A fight, its endings and its odds, and what a combat system must provide."""
