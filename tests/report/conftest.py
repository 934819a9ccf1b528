from tests.browsers import browser, visit
from tests.planted import planted, store

__all__ = ["browser", "planted", "store", "visit"]
