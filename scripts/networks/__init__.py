"""Trains the bundled networks. Only this needs torch."""
