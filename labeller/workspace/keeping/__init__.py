"""Keeping a workspace safe: checking it, copying it, and purging what must not be kept."""
