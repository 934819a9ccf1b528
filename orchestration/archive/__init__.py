"""Views of the store."""
