"""Review contract extractions and turn them into versioned gold data."""
