"""The scoring engine, the gate and the brief."""
