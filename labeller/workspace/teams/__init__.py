"""Assigning documents, and syncing copies of a workspace."""
