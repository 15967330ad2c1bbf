"""Blind passes, and how far labels agree with each other and with runs."""
