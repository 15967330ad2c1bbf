"""Results in words. Nothing here reads the workspace, and nothing parses these words back."""
