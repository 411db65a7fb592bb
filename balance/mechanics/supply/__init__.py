"""Supply reach: which tiles a city or depot supplies, and what isolation costs."""
