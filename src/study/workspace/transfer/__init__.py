"""Moving progress and cards in and out: backups, sync, Anki and CSV."""
