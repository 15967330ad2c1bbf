"""Textual widgets that only draw. None takes the focus, a key or a click, and none knows the session."""
