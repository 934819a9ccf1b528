"""The application, in layers. See docs/architecture.md."""
