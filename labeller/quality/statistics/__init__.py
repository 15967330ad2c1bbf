"""Intervals, tests and coefficients, in pure Python."""
