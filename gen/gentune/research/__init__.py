"""Studies for researchers: comparisons, sweeps and explanations, here or on a cluster."""
