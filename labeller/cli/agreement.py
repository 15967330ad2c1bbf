"""Commands that say how far the labels can be trusted."""
