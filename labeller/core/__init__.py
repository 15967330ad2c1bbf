"""Documents, values, anchors, schema, rules, events and gold. Nothing here does I/O."""
