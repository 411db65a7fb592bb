"""The released name of `balance.store.notebooks`."""

from balance.store.notebooks import features, lacking

__all__ = ["features", "lacking"]
