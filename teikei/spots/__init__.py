"""A trailer as a spot: its timeline, and an editor's changes to it."""

PAUSE = 0.3  # seconds that each line needs beside its words
END_TAG_SECONDS = 2.0
