"""Match rules, statistics and agreement. Nothing here reads or writes."""
