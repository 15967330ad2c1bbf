"""Ranking candidates by what the gold of other documents looks like."""
