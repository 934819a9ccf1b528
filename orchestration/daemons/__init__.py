"""The processes that keep running: the orchestrator, beat, and `up`, which starts them all."""
