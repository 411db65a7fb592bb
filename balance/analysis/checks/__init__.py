"""Re-checking the claims and laws, and the figures that documents print."""
