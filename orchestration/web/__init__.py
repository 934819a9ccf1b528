"""The HTTP API and the console. A route parses, calls a service and responds."""
