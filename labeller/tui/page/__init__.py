"""The original's page, shown in place of the text. None of it is imported at start-up."""
