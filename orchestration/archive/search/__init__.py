"""The search index: a tantivy index in this machine's cache, which follows the store."""
