"""One module for each kind of result. Importing it registers its card, rows and chart."""

from balance.views.cards import check, formulas, ladder, matchups, odds, power, roster, summary

__all__ = ["check", "formulas", "ladder", "matchups", "odds", "power", "roster", "summary"]
