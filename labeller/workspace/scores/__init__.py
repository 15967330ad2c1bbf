"""Scoring runs against the gold, with their history and briefs."""
