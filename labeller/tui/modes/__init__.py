"""The modes of the screen. The one on top of the session's stack gets each key, and says what to draw."""
