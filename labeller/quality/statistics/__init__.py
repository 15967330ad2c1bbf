"""Intervals and coefficients, in pure Python."""
