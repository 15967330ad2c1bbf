"""How far the gold can be trusted: blind passes, agreement, anchoring, the audit and spot checks."""
