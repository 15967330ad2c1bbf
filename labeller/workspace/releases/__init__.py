"""Freezing the gold, comparing its versions and exporting them."""
