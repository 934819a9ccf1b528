"""Gathers what the HTML report shows."""
