"""The use cases. A key press and a command call the same function."""
