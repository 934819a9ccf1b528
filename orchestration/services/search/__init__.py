"""Search over stored results. Nothing here but `building` may import the parser or a model: they take a second."""
