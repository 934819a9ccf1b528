"""Training over the workers."""
