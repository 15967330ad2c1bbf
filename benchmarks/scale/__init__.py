"""How labeller's costs grow with a workspace. See `python -m benchmarks.scale --help`."""
