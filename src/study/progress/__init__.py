"""The event log, the schedule derived from it, the queue, backups and statistics."""
