"""Where a place passage is, and what sort of place it presents. Only `locating` needs parses and kernels."""
