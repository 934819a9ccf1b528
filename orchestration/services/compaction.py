"""Frees the store's space."""

from orchestration.pipelines import compaction
from orchestration.pipelines.compaction import Compacted
from orchestration.services.stores import require_store
from workers.store import Store


def compact(store: Store, grace_minutes: float, old_results: bool = False) -> Compacted:
    """Spares what a reader that began `grace_minutes` ago may need. Raises NotFound and Conflict."""
    return compaction.compact(require_store(store), grace_minutes * 60, old_results)
