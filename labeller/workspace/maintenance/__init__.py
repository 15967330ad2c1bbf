"""Checking a workspace, backing it up and purging from it."""
