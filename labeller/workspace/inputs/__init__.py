"""Bringing documents, predictions and gold in."""
