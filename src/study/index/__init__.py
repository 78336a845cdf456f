"""The cache that is derived from the notes and the log, with all of its SQL."""
