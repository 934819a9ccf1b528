"""Search over stored results. Nothing here may import the parser or a model: they take a second."""
