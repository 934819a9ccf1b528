"""Running a job: its context, record and lease, and the pools that run its tasks."""
