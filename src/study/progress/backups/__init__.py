"""The backup format, the automatic backups and recovery from them."""
