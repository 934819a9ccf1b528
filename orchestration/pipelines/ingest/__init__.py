"""From the paths that a user gives to parsed programmes in the store."""
