"""Composing and scoring trailers over the workers."""
