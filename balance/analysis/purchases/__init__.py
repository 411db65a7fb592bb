"""What to buy, judged by fights between mixed armies, so that supports and terrain count."""
