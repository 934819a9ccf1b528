"""Divides programmes into titled chapters. See docs/chapters.md."""
