"""Finding the gold cells that are likeliest to be wrong. Each signal is one module, listed in `ranking`."""
